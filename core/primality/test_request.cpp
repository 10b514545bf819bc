#include "core/primality/test_request.h"

#include <fmt/format.h>

#include <random>

#include "core/base/errors.h"
#include "core/math/factors.h"
#include "core/math/modular_power.h"

namespace mersenne {
namespace {

void validate_known_factors(const TestRequest& request) {
  const u64 exponent = request.exponent;
  if (request.method != TestMethod::Prp) throw UsageError("only a PRP test takes known factors");
  const auto divides = [&](const mpz_class& divisor) {
    return divisor > 1 && long_power_of_two_modulo(exponent, divisor) == 1;
  };
  for (const mpz_class& factor : request.known_factors) {
    if (!divides(factor)) throw UsageError(fmt::format("{} is no factor of M{}", factor.get_str(), exponent));
  }
  const mpz_class product = product_of_known_factors(request);
  if (!divides(product)) throw UsageError(fmt::format("a known factor of M{} is given twice", exponent));
  if (mpz_sizeinbase(product.get_mpz_t(), 2) >= exponent) {
    throw UsageError(fmt::format("the known factors make up all of M{}, and leave no cofactor", exponent));
  }
}

}  // namespace

void validate(const TestRequest& request) {
  if (request.exponent < 2) throw UsageError(fmt::format("the exponent {} is below 2", request.exponent));
  if (request.exponent >= kTestableExponentLimit && is_prime_by_gmp(request.exponent)) {
    throw UsageError(
        fmt::format("the exponent {} is too large to test: the limit is 2^32", request.exponent));
  }
  if (!request.known_factors.empty()) validate_known_factors(request);
}

u64 random_shift(u64 exponent) { return 1 + std::random_device()() % (exponent - 1); }

mpz_class product_of_known_factors(const TestRequest& request) {
  mpz_class product = 1;
  for (const mpz_class& factor : request.known_factors) product *= factor;
  return product;
}

}  // namespace mersenne
