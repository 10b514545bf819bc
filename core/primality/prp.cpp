#include "core/primality/prp.h"

#include "core/base/big_integer.h"
#include "core/base/stop.h"
#include "core/jobs/gerbicz.h"
#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

// The modulus is prime to 3, so adding it at most 8 times makes the number a multiple of 9.
void divide_by_nine(mpz_class& number, const MersenneModulus& modulus) {
  while (!mpz_divisible_ui_p(number.get_mpz_t(), 9)) number += modulus.value();
  number /= 9;
}

// With M = F * C and C prime, 3^(M - 1) = 3^(F - 1) modulo C. That holds just when F times their difference
// is a multiple of M, so C itself is never needed. With no known factor, it says that the residue is 1.
bool cofactor_passes(const mpz_class& residue, const mpz_class& factor, MersenneModulus& modulus,
                     const std::stop_token& stop) {
  const mpz_class exponent = factor - 1;
  mpz_class power = 1;
  for (size_t bit = mpz_sizeinbase(exponent.get_mpz_t(), 2); bit-- > 0;) {
    if (power != 1) throw_if_stopped(stop);
    modulus.multiply(power, power);
    if (mpz_tstbit(exponent.get_mpz_t(), gmp_bits(bit))) modulus.multiply(power, 3);
  }
  power -= residue;
  modulus.multiply(power, factor);
  return power == 0;
}

bool prp_looks_odd(u64 exponent, const mpz_class& residue) {
  mpz_class last = residue;
  divide_by_nine(last, MersenneModulus(exponent));
  return last != 1 && to_uint256(last).low64() <= 1;
}

}  // namespace

Conclusion conclude_prp(const TestRequest& request, mpz_class residue, const std::stop_token& stop) {
  MersenneModulus modulus(request.exponent);
  divide_by_nine(residue, modulus);  // from 3^(M + 1) to 3^(M - 1)
  const bool passes = cofactor_passes(residue, product_of_known_factors(request), modulus, stop);
  return {passes ? TestStatus::ProbablePrime : TestStatus::Composite, std::move(residue)};
}

const TestKind kPrp{
    .check_name = "Gerbicz",
    .start = 3,
    .iterations = [](u64 exponent) { return exponent; },
    .host_iterations = 0,
    .registers = kGerbiczRegisters,
    .make_sequence = make_gerbicz_sequence,
    .looks_odd = prp_looks_odd,
    .conclude = conclude_prp,
};

}  // namespace mersenne
