#include "core/search/cpu/ring_search.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/search/lattices.h"
#include "core/search/tiles.h"

namespace mersenne::cpu {
namespace {

class RingSearch {
 public:
  RingSearch(const RegionRun& run, const PoweringKernel& kernel, RingPass& pass)
      : run_(run),
        kernel_(kernel),
        pass_(pass),
        ring_(pass.ring.bounds()),
        width_(static_cast<i32>(pass.tile.width)),
        lattices_(lattices_of(*pass.ring.form, pass.ring.exponent, pass.sieve_limit)),
        survives_(size_t{pass.tile.width} * pass.tile.height + 1) {}

  void run() {
    const std::vector<Cell> tiles = tiles_of(run_, pass_);
    for (const Region& region : run_.regions) {
      for (const Cell corner : tiles) search_tile(region, corner);
    }
    power_survivors();
  }

 private:
  static constexpr u32 kBatchSize = 768;

  void search_tile(const Region& region, Cell corner) {
    const auto [first_row, end_row] = lay_ring(region, corner);
    const i64 x = x_at(ring_, region, corner.i);
    const i64 y = y_at(ring_, region, corner.j + first_row);
    const std::span<u8> rows = std::span(survives_).subspan(size_t{pass_.tile.width} * first_row,
                                                            size_t{pass_.tile.width} * (end_row - first_row));
    for (const Lattice& lattice : lattices_.split) strike(rows, lattice, first_strike(lattice, x, y));
    for (const InertPrime& inert : lattices_.inert)
      strike(rows, inert, first_strike(inert.columns, x, y), first_strike(inert.rows, x, y));
    if (run_.purpose == RegionRun::Purpose::Sample)
      pass_.survives.assign(survives_.begin(), survives_.end() - 1);
    for (i32 row = first_row; row < end_row; ++row) queue_survivors(region, corner, row);
    pass_.tile_sum += u64{mark_of_region(region)} * mark_of_tile(corner);
  }

  // Gives the rows that have cells in the ring.
  std::pair<i32, i32> lay_ring(const Region& region, Cell corner) {
    std::ranges::fill(survives_, 0);
    i32 first_row = static_cast<i32>(pass_.tile.height);
    i32 end_row = 0;
    for (i32 row = 0; row < static_cast<i32>(pass_.tile.height); ++row) {
      const auto fill = [&](Columns columns, u8 value) {
        const i32 first = std::clamp(columns.first - corner.i, 0, width_);
        const i32 end = std::clamp(columns.end - corner.i, 0, width_);
        std::fill_n(&survives_[size_t{pass_.tile.width} * row + first], end - first, value);
        return end - first;
      };
      const i32 outer = fill(outer_columns(ring_, region, corner.j + row), 1);
      const i32 cells = outer == 0 ? 0 : outer - fill(hole_columns(ring_, region, corner.j + row), 0);
      if (cells == 0) continue;
      pass_.cells += cells;
      first_row = std::min(first_row, row);
      end_row = row + 1;
    }
    return {std::min(first_row, end_row), end_row};
  }

  // The fraction is off by less than 2^-15, as |x| + |y| < 2^49, and the prime is below 2^14.
  static u32 first_strike(const Lattice& lattice, i64 x, i64 y) {
    const u64 fraction = lattice.offset.a * static_cast<u64>(x) + lattice.offset.b * static_cast<u64>(y);
    return static_cast<u32>(u128{fraction + (u64{1} << 49)} * lattice.prime >> 64);
  }

  static u32 next_row(const Lattice& lattice, u32 first) {
    return std::min(first + lattice.rho, first + lattice.rho - lattice.prime);
  }

  // Every row takes the same number of steps, so no branch is mispredicted. A miss goes to the spare byte.
  void strike(std::span<u8> rows, const Lattice lattice, u32 first) {
    const u32 width = pass_.tile.width;
    const u32 sure = width / lattice.prime * lattice.prime;
    u8* const spare = &survives_.back();
    for (u8* row = rows.data(); row != rows.data() + rows.size();
         row += width, first = next_row(lattice, first)) {
      for (u32 i = 0; i < sure; i += lattice.prime) row[first + i] = 0;
      *(first + sure < width ? row + first + sure : spare) = 0;
    }
  }

  void strike(std::span<u8> rows, const InertPrime& inert, u32 first, u32 y) const {
    for (size_t row = 0; row < rows.size(); row += pass_.tile.width, y = next_row(inert.rows, y)) {
      for (u32 i = first; y == 0 && i < pass_.tile.width; i += inert.columns.prime) rows[row + i] = 0;
    }
  }

  void queue_survivors(const Region& region, Cell corner, i32 row) {
    for (i32 i = 0; i < width_; i += 8) {
      u64 eight = 0;
      std::memcpy(&eight, &survives_[size_t{pass_.tile.width} * row + i], sizeof eight);
      for (; eight != 0; eight &= eight - 1) {
        const u64 m = m_at(ring_, region, corner.i + i + std::countr_zero(eight) / 8, corner.j + row);
        const u64 offset = (m - ring_.m_low) / 2;
        offsets_[count_] = static_cast<u32>(offset);
        high_offsets_[count_] = static_cast<u32>(offset >> 32);
        if (++count_ == kBatchSize) power_survivors();
      }
    }
  }

  void power_survivors() {
    const CandidateBatch batch{pass_.ring.exponent,
                               candidate_at(pass_.ring.exponent, pass_.ring.first_k).low128(),
                               {offsets_.data(), count_},
                               static_cast<u32>((u64{1} << run_.match_bits) - 1),
                               high_offsets_.data()};
    for (const BatchMatch& match : std::span(matches_.data(), kernel_.power(batch, matches_.data()))) {
      const u64 offset = u64{high_offsets_[match.index]} << 32 | offsets_[match.index];
      pass_.matches.push_back({2 * (pass_.ring.first_k + offset), match.residue_word});
    }
    pass_.tested += std::exchange(count_, 0);
  }

  const RegionRun& run_;
  const PoweringKernel& kernel_;
  RingPass& pass_;
  const RingBounds ring_;
  const i32 width_;
  const Lattices lattices_;
  std::vector<u8> survives_;  // row by row, and a spare byte

  u32 count_ = 0;
  std::array<u32, kBatchSize + kSlack> offsets_{};
  std::array<u32, kBatchSize + kSlack> high_offsets_{};
  std::array<BatchMatch, kBatchSize> matches_{};
};

}  // namespace

// Each lattice visits each row, so a prime stops paying soon after it outgrows them.
u32 plan_ring_sieve(double cells) { return static_cast<u32>(std::clamp(cells / 32, 16.0, 8192.0)); }

void search_ring(const RegionRun& run, const PoweringKernel& kernel, RingPass& pass) {
  RingSearch(run, kernel, pass).run();
}

}  // namespace mersenne::cpu
