// The two tables of finds: the largest factors, and the perfect numbers.
#include <fmt/format.h>
#include <gmpxx.h>

#include "core/base/big_integer.h"
#include "core/base/counts.h"
#include "core/tools/report_page/cards.h"
#include "core/tools/report_page/markup.h"

namespace mersenne {
namespace {

struct Digits {
  std::string shown;
  u64 count = 0;
};

// The ends of 2^(p-1) * (2^p - 1) without the millions of digits between them: the first from a float, and
// the last from modular powers.
Digits perfect_number_ends(u64 exponent) {
  constexpr u64 kLargestShownWhole = 31;
  constexpr unsigned kEndDigits = 8;
  constexpr unsigned long kEndModulus = 100'000'000;
  constexpr mp_bitcnt_t kPrecision = 256;
  mpf_class half(1, kPrecision);
  half <<= gmp_bits(exponent - 1);
  const mpf_class number(half * (2 * half - 1), kPrecision);
  mp_exp_t count = 0;
  std::string start = number.get_str(count, 10, 50);
  if (exponent <= kLargestShownWhole) return {start, static_cast<u64>(count)};

  mpz_class end;
  mpz_powm(end.get_mpz_t(), mpz_class(2).get_mpz_t(), to_mpz(exponent - 1).get_mpz_t(),
           mpz_class(kEndModulus).get_mpz_t());
  end = end * (2 * end - 1) % kEndModulus;
  return {fmt::format("{}…{:0{}}", start.substr(0, kEndDigits), to_uint256(end).low64(), kEndDigits),
          static_cast<u64>(count)};
}

std::string_view evidence_text(Evidence evidence) {
  if (evidence == Evidence::Prp) return "<b>none: probable</b>";
  return evidence == Evidence::Search ? "search" : "Lucas–Lehmer";
}

}  // namespace

std::string largest_factors_card(const std::vector<ListedFactor>& factors) {
  TableRows rows{{"<var>p</var>", "Factor", "Bits"}};
  for (const ListedFactor& found : factors) {
    rows.push_back(
        {std::to_string(found.exponent),
         fmt::format("<span title='k = {}'>{}</span>", found.k.to_string(), found.factor.to_string()),
         fmt::format("{:.2f}", std::floor(100 * bits_of(found.exponent, found.k)) / 100)});
  }
  return card(CardWidth::Narrow, "Largest factors", "Primes that divide 2<sup><var>p</var></sup> − 1.",
              factors.empty() ? nothing_yet("No factor has been found.") : table("finds", rows));
}

std::string perfect_numbers_card(const std::vector<ListedPrime>& primes) {
  TableRows rows{{"<var>p</var>", "Number", "Digits", "Proof"}};
  for (auto prime = primes.rbegin(); prime != primes.rend(); ++prime) {
    const Digits digits = perfect_number_ends(prime->exponent);
    rows.push_back({std::to_string(prime->exponent), digits.shown, grouped(digits.count),
                    std::string(evidence_text(prime->evidence))});
  }
  return card(CardWidth::Narrow, "Perfect numbers",
              "2<sup><var>p</var>−1</sup>(2<sup><var>p</var></sup> − 1) is perfect when "
              "2<sup><var>p</var></sup> − 1 is prime.",
              primes.empty() ? nothing_yet("None is proved yet. <code>hunt</code> tests the survivors.")
                             : table("finds", rows));
}

}  // namespace mersenne
