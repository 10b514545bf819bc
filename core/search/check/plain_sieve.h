// The wheel and the sieve as their definitions read, sharing no code with a tuned engine.
#pragma once

#include <vector>

#include "core/base/uint256.h"
#include "core/search/work_unit.h"

namespace mersenne {

inline constexpr u32 kSmallPrimeLimit = 1 << 16;

// Ascending, up to kSmallPrimeLimit.
const std::vector<u32>& small_odd_primes();

// Whether k's class modulo the wheel is searched. See Piece::wheel.
bool is_searched_class(u64 exponent, const UInt256& k, u32 wheel, bool last_quarter = false);

// Whether an odd prime up to `limit` divides q. It looks only at those up to 4,096, which is quick, and where
// a sieve that has gone wrong shows soonest.
bool has_small_factor(const UInt256& q, u32 limit);

// For each k = k_first + step * i with i < count: 1 if no prime up to `limit` divides its candidate, else 0.
std::vector<u8> plain_sieve(u64 exponent, const UInt256& k_first, u32 step, u32 count, u32 limit);

// For each cell of a tile, row by row: 1 if it is in the ring and no prime up to `limit` divides its
// candidate.
std::vector<u8> plain_sieve(const Ring& ring, const Region& region, Cell corner, TileShape tile, u32 limit);

}  // namespace mersenne
