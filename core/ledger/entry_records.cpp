#include "core/ledger/entry_records.h"

#include <algorithm>

#include "core/base/big_integer.h"
#include "core/math/modular_power.h"

namespace mersenne {
namespace {

// Each of these records is a run of LEB128 numbers, of any size.
constexpr char kPm1Record = 4;
constexpr char kLargeFactorRecord = 5;
constexpr char kCofactorRecord = 6;

using Numbers = std::vector<mpz_class>;

void append_number(std::string& bytes, const mpz_class& number) {
  const size_t start = bytes.size();
  bytes.resize(start + (mpz_sizeinbase(number.get_mpz_t(), 2) + 6) / 7);
  mpz_export(&bytes[start], nullptr, -1, 1, 0, 1, number.get_mpz_t());
  for (size_t i = start; i + 1 < bytes.size(); ++i) bytes[i] = static_cast<char>(bytes[i] | 0x80);
}

void add_record(LedgerEntry& entry, char kind, const Numbers& numbers) {
  std::string body;
  for (const mpz_class& number : numbers) append_number(body, number);
  std::string record(1, kind);
  append_number(record, to_mpz(body.size()));
  entry.add_other_record(record + body);
}

std::vector<Numbers> records_of(const LedgerEntry& entry, char kind, size_t least) {
  std::vector<Numbers> records;
  for (const std::string& record : entry.other_records) {
    if (record.front() != kind) continue;
    Numbers numbers;
    for (size_t start = 1, end = 1; end < record.size(); ++end) {
      if ((record[end] & 0x80) != 0) continue;
      mpz_import(numbers.emplace_back().get_mpz_t(), end + 1 - start, -1, 1, 0, 1, &record[start]);
      start = end + 1;
    }
    if (numbers.size() > least) records.emplace_back(numbers.begin() + 1, numbers.end());  // without the size
  }
  return records;
}

u64 as_u64(const mpz_class& number) { return to_uint256(number).low64(); }

bool divides(const mpz_class& divisor, u64 exponent) {
  return divisor > 1 && long_power_of_two_modulo(exponent, divisor) == 1;
}

}  // namespace

std::vector<Pm1Record> pm1_records(const LedgerEntry& entry) {
  std::vector<Pm1Record> records;
  for (const Numbers& numbers : records_of(entry, kPm1Record, 2)) {
    Pm1Record record{{as_u64(numbers[0]), as_u64(numbers[1])}};
    const std::span<const mpz_class> divisors = std::span(numbers).subspan(2);
    if (!std::ranges::all_of(divisors,
                             [&](const mpz_class& divisor) { return divides(divisor, entry.exponent); }))
      continue;
    for (const mpz_class& divisor : divisors)
      (mpz_probab_prime_p(divisor.get_mpz_t(), 1) != 0 ? record.found.primes : record.found.unsplit)
          .push_back(divisor);
    records.push_back(std::move(record));
  }
  return records;
}

void add_pm1_record(LedgerEntry& entry, const Pm1Record& record) {
  Numbers numbers{to_mpz(record.bounds.b1), to_mpz(record.bounds.b2)};
  for (const Numbers* found : {&record.found.primes, &record.found.unsplit})
    numbers.insert(numbers.end(), found->begin(), found->end());
  add_record(entry, kPm1Record, numbers);
  for (const mpz_class& prime : record.found.primes) add_known_factor(entry, prime);
}

Numbers known_factors(const LedgerEntry& entry) {
  Numbers factors;
  for (const UInt256& k : entry.factor_ks) factors.push_back(to_mpz(candidate_at(entry.exponent, k)));
  for (const Numbers& numbers : records_of(entry, kLargeFactorRecord, 1)) {
    if (divides(numbers[0], entry.exponent)) factors.push_back(numbers[0]);
  }
  std::ranges::sort(factors);
  return factors;
}

void add_known_factor(LedgerEntry& entry, const mpz_class& prime) {
  if (mpz_sizeinbase(prime.get_mpz_t(), 2) > kCandidateBits)
    return add_record(entry, kLargeFactorRecord, {prime});
  entry.add_factor(to_uint256(prime) / (2 * entry.exponent));
}

std::optional<Verdict> cofactor_verdict(const LedgerEntry& entry, Numbers factors) {
  std::ranges::sort(factors);
  std::optional<Verdict> found;
  for (const Numbers& numbers : records_of(entry, kCofactorRecord, 3)) {
    if (!std::ranges::equal(std::span(numbers).subspan(2), factors)) continue;
    if (found) return std::nullopt;  // two that differ
    found = {entry.exponent, ProofMethod::Prp,
             numbers[0] == 1 ? ProofStatus::ProbablePrime : ProofStatus::Composite, entry.exponent,
             as_u64(numbers[1])};
  }
  return found;
}

void add_cofactor_verdict(LedgerEntry& entry, Numbers factors, const Verdict& verdict) {
  std::ranges::sort(factors);
  factors.insert(factors.begin(), {mpz_class(verdict.status == ProofStatus::ProbablePrime ? 1 : 2),
                                   to_mpz(verdict.res64.value())});
  add_record(entry, kCofactorRecord, factors);
}

}  // namespace mersenne
