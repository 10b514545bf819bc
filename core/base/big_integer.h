// Conversions between UInt256 and GMP.
#pragma once

#include <gmpxx.h>

#include <utility>

#include "core/base/errors.h"
#include "core/base/uint256.h"

namespace mersenne {

inline mpz_class to_mpz(const UInt256& value) {
  mpz_class result;
  mpz_import(result.get_mpz_t(), value.limbs().size(), -1, sizeof(u64), 0, 0, value.limbs().data());
  return result;
}

// GMP counts bits in a `long`, which has 32 bits on Windows.
inline mp_bitcnt_t gmp_bits(u64 bits) {
  if (!std::in_range<mp_bitcnt_t>(bits)) throw Fault("on this system, GMP holds no number of 2^32 bits");
  return static_cast<mp_bitcnt_t>(bits);
}

// The low 256 bits of the magnitude.
inline UInt256 to_uint256(const mpz_class& value) {
  UInt256::Limbs limbs{};
  for (mp_size_t i = 0; i < 4; ++i) limbs[i] = mpz_getlimbn(value.get_mpz_t(), i);
  return UInt256::from_limbs(limbs);
}

}  // namespace mersenne
