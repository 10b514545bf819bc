#include "tests/core/search/pipeline/scan_fixture.h"

#include <gmpxx.h>

#include "core/base/big_integer.h"

namespace mersenne {
namespace {

bool is_prime_by_mpz(const mpz_class& number) { return mpz_probab_prime_p(number.get_mpz_t(), 1) != 0; }

void append_by_trial_division(u64 p, const KRange& range, bool all_factors, std::vector<Row>& rows) {
  const std::size_t before = rows.size();
  mpz_class q;
  mpz_class power;
  const mpz_class two = 2;
  for (u64 k = range.first.low64(); k <= range.last.low64() && (all_factors || rows.size() == before); ++k) {
    q = to_mpz(2 * k * p + 1);
    mpz_powm(power.get_mpz_t(), two.get_mpz_t(), to_mpz(p).get_mpz_t(), q.get_mpz_t());
    if (power == 1 && mpz_sizeinbase(q.get_mpz_t(), 2) < p && is_prime_by_mpz(q)) {
      rows.push_back({p, Status::Factored, {range.first, k}});
    }
  }
  if (rows.size() > before) return;
  const mpz_class next = to_mpz(2 * (range.last.low64() + 1) * p + 1);
  const bool past_root = p < 128 && next * next > (mpz_class(1) << gmp_bits(p)) - 1;
  rows.push_back(range.first == 1 && !range.empty() && past_root ? Row{p, Status::Prime}
                                                                 : Row{p, Status::NoFactor, range});
}

}  // namespace

SearchResult WatchedEngine::search(const WorkUnit& unit) {
  if (unit.kernel != nullptr) return GmpEngine::search(unit);
  ++units;
  for (const Span& span : unit.asked_spans()) k_asked += span.count;
  if (before) before(unit);
  SearchResult result = GmpEngine::search(unit);
  if (after) after(unit, result);
  return result;
}

void RowList::write(std::span<const Row> more) {
  rows.insert(rows.end(), more.begin(), more.end());
  if (after_write) after_write();
}

std::string text_of(std::span<const Row> rows) {
  std::string text;
  for (const Row& row : rows) {
    text += std::to_string(row.exponent) + ',' + std::string(name_of(row.status));
    if (row.status == Status::Factored) text += ',' + row.factor().to_string();
    if (row.has_range()) text += ',' + row.range.first.to_string() + ',' + row.range.last.to_string();
    text += '\n';
  }
  return text;
}

std::string rows_by_trial_division(const std::vector<u64>& exponents, const Depth& depth, bool all_factors) {
  std::vector<Row> rows;
  for (const u64 p : exponents) {
    if (is_prime_by_mpz(to_mpz(p))) {
      append_by_trial_division(p, depth.range_for(p), all_factors, rows);
    } else {
      rows.push_back({p, Status::CompositeExponent});
    }
  }
  return text_of(rows);
}

std::vector<u64> primes_one_by_one(u64 first, u64 last) {
  std::vector<u64> primes;
  for (u64 number = first; number <= last; ++number) {
    if (is_prime(number)) primes.push_back(number);
  }
  return primes;
}

std::string ScanTest::scan(const std::vector<u64>& exponents, const Depth& depth) {
  sink.rows.clear();
  summary = run_scan(*exponents_from_list(exponents), depth, sink, request, services);
  return text_of(sink.rows);
}

}  // namespace mersenne
