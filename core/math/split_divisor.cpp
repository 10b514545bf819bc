#include "core/math/split_divisor.h"

#include <algorithm>
#include <map>

#include "core/base/big_integer.h"
#include "core/base/stop.h"
#include "core/math/primes.h"

namespace mersenne {
namespace {

class Splitter {
 public:
  Splitter(u64 exponent, const mpz_class& number, const std::stop_token& stop)
      : step_(to_mpz(2 * exponent)), number_(number), stop_(stop) {}

  // Where all factors fall at one prime, that prime goes first in the next try.
  mpz_class by_pm1(const Pm1Bounds& bounds) {
    for (const int start : {3, 5, 7, 11}) {
      mpz_class base = power(start, step_);
      for (int tries = 0; tries < 64 && common(base - 1) == 1; ++tries) {
        const auto [divisor, prime] = first_hit(base, bounds);
        if (divisor != number_) return divisor;
        base = power(base, to_mpz(prime));
      }
      if (common(base - 1) != number_) return common(base - 1);
    }
    return 1;
  }

  mpz_class by_rho() {
    constexpr u64 kSteps = 1 << 18;
    for (const int addend : {1, 2, 3}) {
      mpz_class fast = 3, slow, divisor = 1;
      for (u64 step = 1; step < kSteps && divisor == 1; ++step) {
        if ((step & (step - 1)) == 0) slow = fast;
        fast = power(fast, step_) + addend;  // which takes a 2p-th of the values
        divisor = common(fast - slow);
      }
      if (divisor != number_) return divisor;
    }
    return 1;
  }

 private:
  mpz_class common(const mpz_class& other) const {
    throw_if_stopped(stop_);
    return gcd(other, number_);
  }

  mpz_class power(const mpz_class& base, const mpz_class& exponent) const {
    mpz_class result;
    mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), number_.get_mpz_t());
    return result;
  }

  std::pair<mpz_class, u64> first_hit(mpz_class x, const Pm1Bounds& bounds) const {
    PrimeStream primes(2);
    for (u64 prime = primes.next(); prime <= bounds.b1; prime = primes.next()) {
      for (u64 left = bounds.b1; left >= prime; left /= prime) {
        x = power(x, to_mpz(prime));
        if (const mpz_class divisor = common(x - 1); divisor != 1) return {divisor, prime};
      }
    }
    primes = PrimeStream(2);
    std::map<u64, mpz_class> by_gap;
    mpz_class y = 1;
    for (u64 before = 0, prime = primes.next(); bounds.b2 > bounds.b1 && prime <= bounds.b2;
         before = std::exchange(prime, primes.next())) {
      mpz_class& rise = by_gap[prime - before];
      if (rise == 0) rise = power(x, to_mpz(prime - before));
      y = y * rise % number_;
      if (const mpz_class divisor = common(y - 1); divisor != 1) return {divisor, prime};
    }
    return {1, 0};
  }

  const mpz_class step_;
  const mpz_class& number_;
  const std::stop_token& stop_;
};

}  // namespace

Divisors split_divisor(u64 exponent, const mpz_class& divisor, const Pm1Bounds& bounds,
                       const std::stop_token& stop) {
  Divisors found;
  std::vector<mpz_class> open{divisor};
  while (!open.empty()) {
    const mpz_class number = std::move(open.back());
    open.pop_back();
    if (number == 1) continue;
    const bool is_prime = mpz_probab_prime_p(number.get_mpz_t(), 1) != 0;
    Splitter splitter(exponent, number, stop);
    mpz_class part = is_prime ? 1 : splitter.by_pm1(bounds);
    if (!is_prime && part == 1) part = splitter.by_rho();
    if (part != 1) {
      open.insert(open.end(), {part, number / part});
    } else if (mpz_sizeinbase(number.get_mpz_t(), 2) < exponent) {
      (is_prime ? found.primes : found.unsplit).push_back(number);
    }
  }
  std::ranges::sort(found.primes);
  std::ranges::sort(found.unsplit);
  return found;
}

}  // namespace mersenne
