// The exponents of a run of EvenPerfectBitScanner: a file or a sequence, within bounds, each exponent once.
#pragma once

#include <functional>
#include <memory>

#include "core/base/stop.h"
#include "core/io/input/exponent_source.h"

namespace mersenne {

// first, then p -> 2p + 1 rounded up to 1 modulo 6, up to `last`: 31, 67, 139, 283, 571, 1147.
std::unique_ptr<ExponentSource> exponents_by_bit_increment(u64 first, u64 last);

// Those in [first, last], each the first time that it comes. Memory grows by 8 bytes for each, or by more
// where they are not ascending.
std::unique_ptr<ExponentSource> distinct_exponents(std::unique_ptr<ExponentSource> source, u64 first,
                                                   u64 last, const std::stop_token& stop);

std::unique_ptr<ExponentSource> exponents_where(std::unique_ptr<ExponentSource> source,
                                                std::function<bool(u64)> keep, const std::stop_token& stop);

// The first `count`, or all if there are fewer.
std::vector<u64> first_exponents(ExponentSource& source, u64 count);

}  // namespace mersenne
