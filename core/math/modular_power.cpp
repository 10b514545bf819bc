#include "core/math/modular_power.h"

#include "core/base/big_integer.h"
#include "core/base/per_thread.h"

namespace mersenne {

UInt256 power_modulo(const UInt256& base, u64 exponent, const UInt256& q) {
  static const PerThread<mpz_class> powers;  // each keeps its memory from call to call
  mpz_class& power = powers.get();
  mpz_t base_view;
  mpz_t exponent_view;
  mpz_t q_view;
  mpz_powm(power.get_mpz_t(), mpz_roinit_n(base_view, base.limbs().data(), 4),
           mpz_roinit_n(exponent_view, &exponent, 1), mpz_roinit_n(q_view, q.limbs().data(), 4));
  return to_uint256(power);
}

mpz_class long_power_of_two_modulo(u64 exponent, const mpz_class& q) {
  mpz_class power = 2;
  mpz_powm(power.get_mpz_t(), power.get_mpz_t(), to_mpz(exponent).get_mpz_t(), q.get_mpz_t());
  return power;
}

}  // namespace mersenne
