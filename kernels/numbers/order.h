// The order of 2 modulo n divides Carmichael's lambda(n). Starting from that multiple, each of its prime
// factors is divided out for as long as the power of 2 stays 1.
#ifndef MERSENNE_KERNELS_NUMBERS_ORDER_H
#define MERSENNE_KERNELS_NUMBERS_ORDER_H

#include "kernels/numbers/factoring.h"

// For n > 0: the quotient, or 0 if there is a remainder. It rounds up because `/` beside `%` compiles to an
// instruction that Oclgrind lacks. The product is below n + divisor, so it cannot wrap round to n.
FUNCTION u64 exact_quotient(u64 n, u64 divisor) {
  const u64 quotient = (n - 1) / divisor + 1;
  return quotient * divisor == n ? quotient : 0;
}

// `unfactored` is the part of the first multiple whose primes have not had their turn.
typedef struct {
  u64 multiple;
  u64 unfactored;
} OrderSearch;

FUNCTION OrderSearch divide_out_prime(OrderSearch search, u64 prime, OddModulus modulus) {
  bool shrinking = true;
  for (u64 rest = exact_quotient(search.unfactored, prime); rest != 0; rest = exact_quotient(rest, prime)) {
    search.unfactored = rest;
    shrinking = shrinking && modular_power_of_two(search.multiple / prime, modulus) == modulus.one;
    if (shrinking) search.multiple /= prime;
  }
  return search;
}

// For odd n. It is the least common multiple of p^(e-1) (p - 1) over the prime powers in n, and at most n.
// 0 if factoring failed.
FUNCTION u64 carmichael_lambda(u64 n) {
  u64 lambda = 1;
  while (n > 1) {
    const u64 prime = some_prime_factor(n);
    if (prime == 0) return 0;
    u64 totient = prime - 1;
    for (n /= prime; exact_quotient(n, prime) != 0; n /= prime) totient *= prime;
    const u64 common = gcd_with_odd(lambda, totient >> twos_in(totient)) << twos_in(lambda | totient);
    lambda = lambda / common * totient;
  }
  return lambda;
}

// For odd n. 0 if factoring failed.
FUNCTION u64 order_of_two(u64 n) {
  const OddModulus modulus = odd_modulus(n);
  const u64 lambda = carmichael_lambda(n);
  OrderSearch search = {lambda, lambda};
  while (search.unfactored > 1) {
    const u64 prime = some_prime_factor(search.unfactored);
    if (prime == 0) return 0;
    search = divide_out_prime(search, prime, modulus);
  }
  return search.multiple;
}

#endif
