// EvenPerfectBitScanner's divisor_cycles.bin: pairs of little-endian u64, d and the order of 2 modulo d, for
// each odd d up to 4,000,000 that is coprime to 3, 5, 7 and 11. One wrong entry would hide a factor, so a
// table that is read is held against the device's own cycles.
#pragma once

#include <filesystem>

#include "core/math/number_engine.h"

namespace mersenne {

inline constexpr u64 kCycleTableLimit = 4'000'000;

struct CycleTableChange {
  u64 kept = 0;
  u64 wrong = 0;  // dropped
  u64 added = 0;
};

// Makes the table, or completes and corrects the one that is there. Entries keep their order, and new ones
// follow, ascending. Throws UsageError, and changes nothing, if the file is no cycle table.
CycleTableChange update_cycle_table(const std::filesystem::path& path, NumberEngine& engine,
                                    u64 limit = kCycleTableLimit);

}  // namespace mersenne
