// The wheels, and the tables behind them that every exponent shares.
//
// Classes are listed by h = (q - 1) / 2 = kp modulo the wheel, as whether one is searched depends on h
// alone. The kernel turns h into k with one multiplication by 1 / p. From the wheel of 12 on, the first
// quarter of the list has the q that are 23 modulo 24.
#pragma once

#include <array>
#include <vector>

#include "core/base/integers.h"

namespace mersenne::gpu {

struct Wheel {
  u32 size;
  u32 class_count;
  u32 first_class;  // in wheel_classes()
  u32 first_prime;  // in sieve_primes(): the first that does not divide the wheel
};

inline constexpr std::array<Wheel, 5> kWheels{
    {{4, 2, 0, 0}, {12, 4, 2, 1}, {60, 16, 6, 2}, {420, 96, 22, 3}, {4620, 960, 118, 4}}};

// Past this, looking at a prime costs more than its strikes save, even for the dearest kernel.
inline constexpr u32 kDeepestSieve = 1 << 23;

const Wheel& wheel_of_size(u32 size);
const std::vector<u32>& wheel_classes();
const std::vector<u32>& sieve_primes();  // the odd ones up to kDeepestSieve

// 1 / p modulo every wheel, for a prime p >= 13.
u32 inverse_modulo_wheels(u64 exponent);

}  // namespace mersenne::gpu
