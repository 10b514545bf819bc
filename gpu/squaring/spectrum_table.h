// The device memory of Spectra, in the slices of kernels/squaring/spectrum_layout.h.
#pragma once

#include <bit>
#include <stdexcept>

#include "core/squaring/spectra.h"
#include "gpu/squaring/passes.h"

namespace mersenne::gpu {

template <class Passes>
class SpectrumTable {
  using Point = typename Passes::Point;

 public:
  // For `count` spectra of so many points, and the sums. Throws OutOfDeviceMemory.
  SpectrumTable(const std::shared_ptr<Device>& device, Passes& passes, size_t points, u32 tile_points,
                u32 count)
      : passes_(passes), count_(count) {
    const u32 rows = count + Spectra::kSums;
    const auto all_tiles = static_cast<u32>(points / tile_points);
    // The kernels count a slice's points in 32 bits.
    const u64 most_points = std::min<u64>(device->info().largest_allocation / sizeof(Point), ~u32{0});
    const auto most_tiles = static_cast<u32>(std::max<u64>(most_points / rows / tile_points, 1));
    for (u32 first = 0; first < all_tiles; first += most_tiles) {
      const u32 tiles = std::min(most_tiles, all_tiles - first);
      slices_.push_back({{first, tiles, all_tiles, static_cast<u32>(std::countr_zero(tile_points)), rows},
                         {device, size_t{tiles} * rows * tile_points}});
    }
  }

  // The points are where the product pass would find them, or leave them.
  void keep(u32 spectrum, const View<Point>& points) {
    require(spectrum < count_);
    for (const Slice& slice : slices_) passes_.spectrum(points, slice.memory, slice.shape, spectrum, false);
  }
  void take_sum(const View<Point>& points, u32 sum) {
    require(sum < Spectra::kSums);
    for (const Slice& slice : slices_)
      passes_.spectrum(points, slice.memory, slice.shape, count_ + sum, true);
  }

  void correlate(const Correlation& sums) {
    require(sums.centre < sums.terms &&
            sums.coefficients + std::max(sums.centre, sums.terms - 1 - sums.centre) < count_);
    require(sums.count > 0 && sums.values + sums.count <= count_ && sums.start < sums.period);
    for (const Slice& slice : slices_) passes_.correlate(slice.memory, slice.shape, sums);
  }

 private:
  struct Slice {
    SpectrumSlice shape;
    Buffer<Point> memory;
  };

  static void require(bool is_inside) {
    if (!is_inside) throw std::out_of_range("a spectrum outside its table");
  }

  Passes& passes_;
  u32 count_;
  std::vector<Slice> slices_;
};

}  // namespace mersenne::gpu
