// What a tile's sieve reads: the lattices of one form and exponent, sorted by how they strike a tile of one
// shape. docs/algorithms.md derives the bounds.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include "core/search/work_unit.h"
#include "kernels/forms/layout.h"

namespace mersenne::gpu {

inline constexpr u32 kDeepestRingSieve = 1 << 20;

struct LatticeTable {
  std::vector<u32> words;  // offsets, row primes and bases
  u32 checksum = 0;
  u32 row_end = 0;
  u32 walk_end = 0;
  u32 lattice_end = 0;
};

// Keeps the latest few. Thread-safe.
class LatticeTables {
 public:
  std::shared_ptr<const LatticeTable> of(const RingPass& pass);

 private:
  using Key = std::tuple<const Form*, u64, u32, u32, u32, int>;
  struct Entry {
    std::once_flag made;
    LatticeTable table;
    u64 last_use = 0;
  };

  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Entry>> entries_;
  u64 uses_ = 0;
};

}  // namespace mersenne::gpu
