#include "gpu/search/lattice_table.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/search/lattices.h"

namespace mersenne::gpu {
namespace {

// Keeps the kernel's products within 31 bits.
constexpr i64 kLongestBasis = 16'000;

struct WideBasis {
  i64 ui;
  i64 uj;
  i64 vi;
  i64 vj;

  // Whether the kernel's rounding lands on the lattice, given how far its fraction may be off.
  bool is_exact(double error) const {
    const double of_u = 0x1p-16 + error * std::abs(vj);
    const double of_v = 0x1p-16 + error * std::abs(uj);
    return std::max(std::abs(ui) + std::abs(vi), std::abs(uj) + std::abs(vj)) < kLongestBasis &&
           std::max(of_u * std::abs(ui) + of_v * std::abs(vi), of_u * std::abs(uj) + of_v * std::abs(vj)) <
               0.499;
  }

  LatticeBasis narrow() const {
    return {static_cast<short>(ui), static_cast<short>(uj), static_cast<short>(vi), static_cast<short>(vj)};
  }
};

// Franke and Kleinjung's: both vectors go up and are shorter than the width, but together span it.
WideBasis basis_for_walking(const Lattice& lattice, i64 width) {
  WideBasis basis{lattice.rho, 1, -i64{lattice.prime}, 0};
  auto& [ui, uj, vi, vj] = basis;
  while (std::max(ui, -vi) >= width && uj + vj < kLongestBasis) {
    if (-vi >= ui) {
      vi += ui, vj += uj;
    } else {
      ui += vi, uj += vj;
    }
  }
  return basis;
}

// Gauss's reduction, with the tile as the unit square.
WideBasis basis_for_rounding(const Lattice& lattice, TileShape tile) {
  WideBasis basis{lattice.rho, 1, -i64{lattice.prime}, 0};
  auto& [ui, uj, vi, vj] = basis;
  const auto dot = [&](i64 ai, i64 aj, i64 bi, i64 bj) {
    return static_cast<double>(ai * bi) / tile.width / tile.width +
           static_cast<double>(aj * bj) / tile.height / tile.height;
  };
  while (true) {
    if (dot(ui, uj, ui, uj) > dot(vi, vj, vi, vj)) basis = {vi, vj, -ui, -uj};
    const double ratio = dot(ui, uj, vi, vj) / dot(ui, uj, ui, uj);
    if (std::abs(ratio) < 0.5001) return basis;
    vi -= std::llround(ratio) * ui, vj -= std::llround(ratio) * uj;
  }
}

class TableMaker {
 public:
  // No point that the kernel counts from has |x| + |y| of 2^coordinate_bits or more.
  TableMaker(const RingPass& pass, int coordinate_bits) {
    const Lattices lattices = lattices_of(*pass.ring.form, pass.ring.exponent, pass.sieve_limit);
    for (const InertPrime& prime : lattices.inert) add_row_prime(prime.columns);
    pad_to(FORM_INERT_PRIMES);
    for (const InertPrime& prime : lattices.inert) add_row_prime(prime.rows);
    pad_to(FORM_FIRST_TINY);

    auto next = lattices.split.begin();
    const auto is_below = [&](double limit) { return next != lattices.split.end() && next->prime < limit; };
    while (is_below(offsets_.size() < FORM_FIRST_BY_ROWS ? FORM_MOST_SIDE : pass.tile.width))
      add_row_prime(*next++);
    pad_to(FORM_FIRST_BY_ROWS);
    table.row_end = static_cast<u32>(offsets_.size());

    const double error = std::ldexp(1.0, coordinate_bits - 64) + 0x1p-32;
    const auto add_if_exact = [&](const WideBasis& basis) {
      if (basis.is_exact(error)) add(*next, basis.narrow());
    };
    for (; is_below(0.8 * pass.tile.width * pass.tile.height); ++next)
      add_if_exact(basis_for_walking(*next, pass.tile.width));
    table.walk_end = static_cast<u32>(offsets_.size());
    for (; next != lattices.split.end(); ++next) add_if_exact(basis_for_rounding(*next, pass.tile));
    table.lattice_end = static_cast<u32>(offsets_.size());

    append(offsets_);
    append(row_primes_);
    append(bases_);
    for (u32 index = 0; index < table.words.size(); ++index)
      table.checksum += checksum_term(table.words[index], index);
  }

  LatticeTable table;

 private:
  void add(const Lattice& lattice, LatticeBasis basis) {
    offsets_.push_back(lattice.offset);
    bases_.push_back(basis);
  }

  void add_row_prime(const Lattice& lattice) {
    u32 pattern = 1;
    for (u32 period = lattice.prime; period < 32; period *= 2) pattern |= pattern << period;
    row_primes_.push_back({lattice.prime, static_cast<u32>((u64{lattice.rho} << 32) / lattice.prime), pattern,
                           32 % lattice.prime});
    add(lattice, {});
  }

  // With lattices that strike nothing.
  void pad_to(size_t count) {
    offsets_.resize(std::max(offsets_.size(), count));
    bases_.resize(offsets_.size());
    row_primes_.resize(offsets_.size());
  }

  template <class Item>
  void append(const std::vector<Item>& items) {
    const size_t before = table.words.size();
    table.words.resize(before + items.size() * sizeof(Item) / sizeof(u32));
    std::memcpy(&table.words[before], items.data(), items.size() * sizeof(Item));
  }

  std::vector<LatticeOffset> offsets_;
  std::vector<RowPrime> row_primes_;
  std::vector<LatticeBasis> bases_;
};

}  // namespace

std::shared_ptr<const LatticeTable> LatticeTables::of(const RingPass& pass) {
  constexpr size_t kMostTables = 64;  // the known divisors have small ones
  const Ring& ring = pass.ring;
  const int coordinate_bits =
      std::bit_width(ring.exponent * (u64{ring.form->x_step} * (ring.reach().i + pass.tile.width) +
                                      u64{ring.form->y_step} * (ring.reach().j + pass.tile.height)));
  std::unique_lock lock(mutex_);
  if (entries_.size() >= kMostTables)
    entries_.erase(
        std::ranges::min_element(entries_, {}, [](const auto& entry) { return entry.second->last_use; }));
  std::shared_ptr<Entry>& place = entries_[{ring.form, ring.exponent, pass.tile.width, pass.tile.height,
                                            pass.sieve_limit, coordinate_bits}];
  if (!place) place = std::make_shared<Entry>();
  const std::shared_ptr<Entry> entry = place;
  entry->last_use = ++uses_;
  lock.unlock();
  std::call_once(entry->made, [&] { entry->table = TableMaker(pass, coordinate_bits).table; });
  return {entry, &entry->table};
}

}  // namespace mersenne::gpu
