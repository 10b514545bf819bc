// What the sieve works on: tables that all threads share, and one thread's roots and segment.
//
// A segment has a bit for each k of one class. A small prime strikes so often that it is cheaper to OR its
// repeating pattern into whole vectors; a larger one strikes bit by bit.
#pragma once

#include <array>
#include <vector>

#include "core/base/integers.h"
#include "core/search/cpu/instruction_set.h"

namespace mersenne::cpu {

inline constexpr u32 kSegmentBits = 1 << 18;  // 32 KiB, the smallest common first-level cache
inline constexpr u32 kPatternLimit = 320;     // the patterns then take 25 KiB
inline constexpr u32 kPatternRun = 256;       // bytes that are read from a pattern at once
inline constexpr u32 kLargestSieveLimit = 1 << 21;
inline constexpr std::array<u32, 5> kWheels = {4, 12, 60, 420, 4620};

// For each byte: scale * i for its clear bits i, in order, then zeros. The scale is 1 or a wheel.
using ClearBitTable = std::array<std::array<u32, 8>, 256>;
const ClearBitTable& clear_bit_table(u32 scale);

// The odd primes up to a limit. Each array has kSlack further primes.
struct SievePrimes {
  explicit SievePrimes(u32 largest);

  u32 limit;
  std::vector<i32> primes;
  std::vector<double> values;
  std::vector<double> reciprocals;
  // A prime's root is the first position that it strikes, times this. For a pattern prime, -1/8 turns that
  // into the byte of the pattern at which the class begins.
  std::vector<double> root_factors;
  // For the primes below kPatternLimit: prime + kPatternRun bytes, in which every multiple's bit is set.
  std::vector<std::vector<u8>> patterns;
};

// Holds at least the primes up to `limit`. The large table is built only when a long range asks for it.
const SievePrimes& sieve_primes(u32 limit);

struct SieveState {
  // Takes the odd primes up to `limit` that do not divide 2 * exponent * wheel.
  void choose_primes(u64 exponent, u32 wheel, u32 limit);

  const SievePrimes* table = nullptr;
  u32 first = 0, end = 0;  // indexes into the table
  u32 skipped = 0;         // the exponent's own index, or `end`: it divides no candidate

  // A prime's root in the class at first_offset is base + first_offset * slope, modulo the prime.
  std::vector<double> bases, slopes;
  std::vector<i32> roots;  // counted from the next segment's start
  std::vector<i32> last_strikes;
  alignas(64) std::array<u64, (kSegmentBits + 8 * kPatternRun) / 64> struck;
};

}  // namespace mersenne::cpu
