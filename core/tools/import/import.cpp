#include "core/tools/import/import.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <deque>
#include <variant>

#include "core/base/big_integer.h"
#include "core/base/counts.h"
#include "core/base/stop.h"
#include "core/io/input/malformed_row.h"
#include "core/io/input/result_reader.h"
#include "core/ledger/claims.h"
#include "core/ledger/entry_records.h"
#include "core/ledger/standing.h"
#include "core/math/factors.h"
#include "core/math/number_engine.h"
#include "core/math/split_divisor.h"

namespace mersenne {
namespace {

constexpr size_t kRowsCheckedTogether = 1 << 14;
// In any order, so many rows still come to each of the ledger's buckets by the dozen. They take 160 MB.
constexpr size_t kFactsSortedTogether = 1 << 21;
constexpr size_t kEntriesACall = 4096;
constexpr u64 kMostNamedRows = 1000;

struct Fact {
  u64 exponent;
  std::variant<mpz_class, KRange, Pm1Bounds, TestStatus> what;  // a prime factor, or a claim
};

struct CheckedRow {
  ListedResult row;
  bool has_prime_exponent = false;
  Divisors divisors;
  std::string fault;
};

void check_factor(CheckedRow& checked, const std::stop_token& stop) {
  // Programs list products of factors that they found together, which are small or smooth.
  constexpr Pm1Bounds kSplittingBounds{10'000, 1'000'000};
  const u64 exponent = checked.row.exponent;
  const std::optional<UInt256> small = UInt256::from_decimal(checked.row.factor);
  const mpz_class divisor = small ? to_mpz(*small) : mpz_class(checked.row.factor, 10);
  const std::optional<DivisorKind> kind =
      small ? classify_divisor(exponent, *small) : classify_long_divisor(exponent, divisor);
  if (kind == DivisorKind::NoDivisor || kind == DivisorKind::Itself) {
    checked.fault = fmt::format("{} {}", small ? checked.row.factor : "the number listed", describe(*kind));
    if (small && small->fits_u64() && is_proper_divisor(exponent, candidate_at(exponent, *small)))
      checked.fault += "; as it is the k of a factor, put the header `exponent,k` above it";
    else if (small && *small <= kCandidateBits && *small < exponent)
      checked.fault += "; if it is a depth, put the header `exponent,bits` above it";
  } else if (!kind) {
    checked.divisors.unsplit = {divisor};
  } else if (checked.has_prime_exponent) {
    checked.divisors = kind == DivisorKind::Factor ? Divisors{{divisor}}
                                                   : split_divisor(exponent, divisor, kSplittingBounds, stop);
  }
}

class Importer {
 public:
  Importer(std::string path, Ledger& ledger, const RunContext& context)
      : path_(std::move(path)), ledger_(ledger), context_(context) {}

  // False at the end of the file.
  bool read_some(ResultReader& reader) {
    for (size_t count = 0; count < kRowsCheckedTogether; ++count) {
      try {
        std::optional<ListedResult> row = reader.next();
        if (!row) return false;
        report_.rows += std::exchange(line_, row->line) != row->line ? 1 : 0;
        rows_.push_back({std::move(*row)});
      } catch (const MalformedRow& error) {
        ++report_.unreadable;
        name(error.what());
      }
    }
    check_rows();
    if (facts_.size() + 2 * kRowsCheckedTogether > kFactsSortedTogether) store_facts();
    return true;
  }

  ImportReport finish() {
    check_rows();
    store_facts();
    ledger_.commit();
    if (named_ > kMostNamedRows)
      context_.log.notice(fmt::format("{}: {} more rows are bad", path_, grouped(named_ - kMostNamedRows)));
    return report_;
  }

 private:
  void name(const std::string& problem) {
    if (++named_ <= kMostNamedRows) context_.log.notice(problem);
  }

  void name(const ListedResult& row, const std::string& problem) {
    name(fmt::format("{}, line {}: p = {}: {}", path_, row.line, row.exponent, problem));
  }

  void check_rows() {
    tbb::parallel_for(size_t{0}, rows_.size(), [&](size_t index) {
      CheckedRow& checked = rows_[index];
      checked.has_prime_exponent = is_prime(checked.row.exponent);
      if (checked.row.status == Status::Factored) check_factor(checked, context_.stop);
    });
    for (CheckedRow& checked : rows_) take(checked);
    rows_.clear();
  }

  void take(CheckedRow& checked) {
    const ListedResult& row = checked.row;
    if (row.status == Status::CompositeExponent && checked.has_prime_exponent)
      checked.fault = "the exponent is prime";
    if (!checked.fault.empty()) {
      ++report_.wrong;
      return name(row, checked.fault);
    }
    if (!checked.has_prime_exponent) {
      ++report_.composite_exponents;
      return;
    }
    const auto add = [&](u64& count, auto what) {
      ++count;
      facts_.push_back({row.exponent, std::move(what)});
    };
    for (mpz_class& prime : checked.divisors.primes) add(report_.factors, std::move(prime));
    if (!checked.divisors.unsplit.empty()) {
      name(row,
           "warning: a divisor could not be split into primes, so it only counts as a verdict of composite");
      add(report_.verdicts, TestStatus::Composite);
    }
    if (row.searched && !row.searched->empty()) {
      add(report_.depths, *row.searched);
      if (row.searched->first > 1) report_.from_above_the_start.push_back(row.exponent);
    }
    if (row.pm1) add(report_.pm1_bounds, *row.pm1);
    if (row.status == Status::Prime) add(report_.verdicts, TestStatus::Prime);
    if (row.status == Status::ProbablePrime) add(report_.verdicts, TestStatus::ProbablePrime);
    if (row.status == Status::Composite) add(report_.verdicts, TestStatus::Composite);
  }

  void store_facts() {
    std::vector<std::pair<u64, const Fact*>> order;
    order.reserve(facts_.size());
    for (const Fact& fact : facts_) order.emplace_back(fact.exponent, &fact);
    std::ranges::sort(order, {}, &std::pair<u64, const Fact*>::first);
    std::vector<LedgerEntry> entries;
    for (const auto& [exponent, fact] : order) {
      if (entries.empty() || entries.back().exponent != exponent) {
        if (entries.size() == kEntriesACall) absorb(entries);
        entries.push_back({.exponent = exponent});
      }
      std::visit([&](const auto& what) { add_fact(entries.back(), what); }, fact->what);
    }
    absorb(entries);
    facts_.clear();
  }

  static void add_fact(LedgerEntry& entry, const mpz_class& prime) { add_known_factor(entry, prime); }
  static void add_fact(LedgerEntry& entry, const auto& claim) { add_claim(entry, claim); }

  void absorb(std::vector<LedgerEntry>& entries) {
    throw_if_stopped(context_.stop);
    const Ledger::Absorbed absorbed = ledger_.absorb(entries);
    report_.changed += absorbed.changed;
    report_.wrong += absorbed.contradictions;
    entries.clear();
  }

  const std::string path_;
  Ledger& ledger_;
  const RunContext& context_;
  std::vector<CheckedRow> rows_;
  std::deque<Fact> facts_;
  u64 line_ = 0;
  u64 named_ = 0;
  ImportReport report_;
};

}  // namespace

ImportReport import_file(const std::string& path, const std::string& column, Ledger& ledger,
                         const RunContext& context,
                         const std::function<void(std::optional<double>)>& on_progress) {
  const std::unique_ptr<ResultReader> reader = open_results(path, context, column);
  Importer importer(path, ledger, context);
  try {
    while (importer.read_some(*reader)) {
      if (on_progress) on_progress(reader->share_read());
    }
  } catch (const UsageError&) {
    importer.finish();
    throw;
  }
  return importer.finish();
}

std::vector<u64> with_gap_below_import(std::vector<u64> exponents, Ledger& ledger) {
  std::ranges::sort(exponents);
  exponents.erase(std::unique(exponents.begin(), exponents.end()), exponents.end());
  std::vector<u64> found;
  for (size_t first = 0; first < exponents.size(); first += kEntriesACall) {
    const auto some = std::span(exponents).subspan(first, std::min(kEntriesACall, exponents.size() - first));
    for (const LedgerEntry& entry : ledger.look_up(some)) {
      const KRangeSet claimed = claims_of(entry).searched;
      if (claimed.empty() || standing_of(entry).is_eliminated()) continue;
      if (!above_claims(entry, {1, claimed.ranges().back().last}).empty()) found.push_back(entry.exponent);
    }
  }
  return found;
}

}  // namespace mersenne
