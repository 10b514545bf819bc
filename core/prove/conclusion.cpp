#include "core/prove/conclusion.h"

#include "core/base/big_integer.h"
#include "core/base/errors.h"
#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

u64 full_iterations(const ProofRequest& request) {
  return request.method == ProofMethod::Prp ? request.exponent : request.exponent - 2;
}

bool stops_early(const ProofRequest& request) {
  return request.iteration_limit && *request.iteration_limit < full_iterations(request);
}

// The modulus is prime to 3, so adding it at most 8 times makes the number a multiple of 9.
void divide_by_nine(mpz_class& number, const MersenneModulus& modulus) {
  while (!mpz_divisible_ui_p(number.get_mpz_t(), 9)) number += modulus.value();
  number /= 9;
}

// With M = F * C and C prime, 3^(M - 1) = 3^(F - 1) modulo C. That holds just when F times their difference
// is a multiple of M, so C itself is never needed. With no known factor, it says that the residue is 1.
bool cofactor_passes(const mpz_class& residue, const mpz_class& factor, MersenneModulus& modulus,
                     const std::function<bool()>& stop_requested) {
  const mpz_class exponent = factor - 1;
  mpz_class power = 1;
  for (size_t bit = mpz_sizeinbase(exponent.get_mpz_t(), 2); bit-- > 0;) {
    if (power != 1 && stop_requested()) throw Interrupted();
    modulus.multiply(power, power);
    if (mpz_tstbit(exponent.get_mpz_t(), bit)) modulus.multiply(power, 3);
  }
  power -= residue;
  modulus.multiply(power, factor);
  return power == 0;
}

}  // namespace

u64 last_checked_iteration(const ProofRequest& request) {
  if (stops_early(request)) return *request.iteration_limit;
  // Lucas-Lehmer's last step is the host's, so that a device's wiped memory cannot pass for a prime's 0.
  return full_iterations(request) - (request.method == ProofMethod::LucasLehmer ? 1 : 0);
}

void conclude(const ProofRequest& request, mpz_class residue, const std::function<bool()>& stop_requested,
              Verdict& verdict) {
  verdict.iterations = stops_early(request) ? *request.iteration_limit : full_iterations(request);
  if (stops_early(request)) {
    verdict.status = ProofStatus::Partial;
  } else if (MersenneModulus modulus(request.exponent); request.method == ProofMethod::LucasLehmer) {
    modulus.square_and_subtract(residue, 2);
    verdict.status = residue == 0 ? ProofStatus::Prime : ProofStatus::Composite;
  } else {
    divide_by_nine(residue, modulus);  // from 3^(M + 1) to 3^(M - 1)
    const bool passes = cofactor_passes(residue, product_of_known_factors(request), modulus, stop_requested);
    verdict.status = passes ? ProofStatus::ProbablePrime : ProofStatus::Composite;
  }
  verdict.res64 = to_uint256(residue).low64();
}

mpz_class product_of_known_factors(const ProofRequest& request) {
  mpz_class product = 1;
  for (const mpz_class& factor : request.known_factors) product *= factor;
  return product;
}

}  // namespace mersenne
