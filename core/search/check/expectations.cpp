#include "core/search/check/expectations.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

#include "core/math/k_range.h"
#include "core/search/check/plain_sieve.h"

namespace mersenne {
namespace {

// The share of numbers that no odd prime up to the limit divides.
double odd_prime_density(u32 limit) {
  static const std::vector<double> after_primes = [] {
    std::vector<double> products{1};
    for (const u32 prime : small_odd_primes()) products.push_back(products.back() * (1 - 1.0 / prime));
    return products;
  }();
  // Mertens' theorem carries the table on, to within 0.1%.
  if (limit > kSmallPrimeLimit) return after_primes.back() * std::log(kSmallPrimeLimit) / std::log(limit);
  const std::vector<u32>& primes = small_odd_primes();
  return after_primes[std::upper_bound(primes.begin(), primes.end(), limit) - primes.begin()];
}

double sieve_density(u64 exponent, const Piece& piece) {
  double density = odd_prime_density(piece.sieve_limit);
  // The wheel's primes have done their work already, and the exponent divides no candidate.
  for (const u32 prime : {3, 5, 7, 11}) {
    if (prime <= piece.sieve_limit && piece.wheel % prime == 0) density *= prime / (prime - 1.0);
  }
  if (exponent <= piece.sieve_limit) density *= exponent / (exponent - 1.0);
  return density;
}

}  // namespace

bool is_plausible(u64 count, const Expectation& mean) {
  constexpr double kAlarmNats = 40;
  const auto seen = static_cast<double>(count);
  const double nearest = std::max(mean.least, std::min(seen, mean.most));
  if (count == 0) return nearest < kAlarmNats;
  return nearest > 0 && nearest - seen + seen * std::log(seen / nearest) < kAlarmNats;  // Chernoff's bound
}

std::vector<bool> find_repeated_spans(std::span<const Span> spans) {
  std::vector<bool> repeated;
  if (std::ranges::adjacent_find(spans, std::greater_equal(), &Span::exponent) == spans.end())
    return repeated;
  std::vector<u32> order(spans.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](u32 index) { return std::tie(spans[index].exponent, spans[index].k_first); });
  const Span* kept = nullptr;
  for (const u32 index : order) {
    const Span& span = spans[index];
    if (kept == nullptr || span.exponent != kept->exponent || span.k_first - kept->k_first >= kept->count) {
      kept = &span;
    } else {
      repeated.resize(spans.size());
      repeated[index] = true;
    }
  }
  return repeated;
}

Expectation expected_survivors(const Span& span, const Piece& piece, u64 positions) {
  const auto all = static_cast<double>(positions);
  const double mean = all * sieve_density(span.exponent, piece);
  // Below the cube of the limit the sieve's primes do not act independently. Buchstab's function puts the
  // true share at 0.89 to 1.02 times their product from the square on, and at up to 1.79 times it below.
  const double q = candidate_at(span.exponent, span.k_first + piece.offset).to_double();
  const double limit = piece.sieve_limit;
  const bool independent = q >= limit * limit * limit;
  const double least = mean * (independent ? 0.98 : 0.85);
  const double most = mean * (independent ? 1.02 : q >= limit * limit ? 1.06 : 1.9);
  // The short spans of a unit share their k, and may all lean one way. This margin does not average out.
  const double lean = 1 + std::sqrt(mean);
  return {std::max(0.0, least - lean), std::min(all, most + lean)};
}

// A prime with a root of -d strikes 2l - 1 cells of l^2, and another one. As half of all primes have one,
// beyond the first few they strike what they would in a line.
Expectation expected_survivors(const RingPass& pass) {
  constexpr u32 kLargestCountedAlone = 1000;
  const auto all = static_cast<double>(pass.cells);
  double mean = all * odd_prime_density(pass.sieve_limit) /
                odd_prime_density(std::min(pass.sieve_limit, kLargestCountedAlone));
  for (const u32 prime : small_odd_primes()) {
    if (prime > std::min(pass.sieve_limit, kLargestCountedAlone)) break;
    if (pass.ring.form->d % prime == 0) continue;
    mean *= 1 - (pass.ring.form->splits(prime) ? 2.0 * prime - 1 : 1.0) / prime / prime;
  }
  const double q = candidate_at(pass.ring.exponent, pass.ring.first_k).to_double();
  const double least = mean * (q >= std::pow(pass.sieve_limit, 3) ? 0.95 : 0.8);
  // A number may lie in several cells, and they all share its fate.
  return {std::max(0.0, least - 16 * std::sqrt(mean)), all};
}

bool has_even_residues(const Span& span, const Piece& piece, unsigned match_bits) {
  const UInt256 first_k = span.k_first + piece.offset;
  const UInt256 last_k = first_k + (piece.count - 1);
  // For a prime q the power is a k-th root of unity, and with a small k too often 1 or -1.
  if (last_k < 256) return false;
  // A small power of two is reduced too little to be mixed.
  const unsigned bits = candidate_at(span.exponent, last_k).bit_width();
  if (span.exponent < 4 * bits) return false;
  // So is a larger one beside a bit level: modulo 2^j + c, it is c^(p/j) times a power of two, up to sign.
  // That must far exceed q, for all but the 16th of the piece that may have the smallest c.
  const unsigned distance_bits = std::bit_width(span.exponent) + std::bit_width(piece.count / 64);
  if (span.exponent / bits <= (bits + match_bits + 6) / distance_bits) return false;
  // The residues must run through many multiples of 2^match_bits, in all but the head of the piece.
  return candidate_at(span.exponent, first_k + piece.count / 32).bit_width() > match_bits + 6;
}

Expectation expected_near_misses(const Expectation& survivors, unsigned match_bits) {
  constexpr double kUnevenness = 0.12;  // what has_even_residues lets through
  const double share = std::ldexp(1.0, -static_cast<int>(match_bits));
  return {survivors.least * share * (1 - kUnevenness), survivors.most * share * (1 + kUnevenness)};
}

}  // namespace mersenne
