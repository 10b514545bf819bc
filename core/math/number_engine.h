// Number theory on 64-bit integers, in bulk, on one device. The order of 2 modulo q is also called q's
// cycle: a prime q divides 2^p - 1, for a prime p, exactly when its cycle is p.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/integers.h"

namespace mersenne {

// Deterministic for every 64-bit number.
bool is_prime(u64 number);

inline constexpr u64 kLargestCycleDivisor = u64{1} << 40;

struct DivisorCycle {
  u64 divisor = 0;
  u64 cycle = 0;

  friend constexpr bool operator==(const DivisorCycle&, const DivisorCycle&) = default;
};

// Every call is thread-safe, takes any amount of work, and throws Fault on a device error.
class NumberEngine {
 public:
  virtual ~NumberEngine() = default;

  // As `--device` spells it, such as "cpu" or "cuda:0".
  virtual std::string name() const = 0;

  // 1 for each prime, 0 for each other number.
  virtual std::vector<u8> test_primality(std::span<const u64> numbers) = 0;

  // The order of 2 modulo each odd number, prime or not. Modulo 1 it is 1.
  virtual std::vector<u64> find_orders(std::span<const u64> odd_numbers) = 0;

  // The odd primes in [first, last], ascending, for last <= kLargestCycleDivisor. For a long range, see
  // core/math/cycle_stream.h.
  virtual std::vector<DivisorCycle> find_cycles(u64 first, u64 last) = 0;
};

// Runs on the cores of the caller's TBB arena. Its answers are checked (core/math/checked_numbers.h).
std::unique_ptr<NumberEngine> make_cpu_number_engine();

}  // namespace mersenne
