// The cycles of a long range of primes: blocks are computed side by side and handed over in ascending
// order, in bounded memory. To stop early, throw from a callback.
#pragma once

#include <functional>
#include <span>

#include "core/math/number_engine.h"

namespace mersenne {

// Called for one block at a time, ascending. All odd primes up to `reached` have now been handed over.
using CycleSink = std::function<void(std::span<const DivisorCycle> cycles, u64 reached)>;

// The primes whose cycle p is prime: all prime divisors up to `last` of all 2^p - 1 with p prime. A
// Mersenne prime is among them, as the divisor of itself.
void stream_mersenne_divisors(NumberEngine& engine, u64 last, const CycleSink& sink);

// Every odd prime in [first, last], for last <= kLargestCycleDivisor. The work runs on many blocks at once;
// the functions that it returns are then called one at a time, ascending.
using CycleBlockWork = std::function<std::function<void()>(std::vector<DivisorCycle> cycles, u64 reached)>;
void process_cycles(NumberEngine& engine, u64 first, u64 last, const CycleBlockWork& work);

}  // namespace mersenne
