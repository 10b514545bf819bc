// Device memory for spectra, in the slices of kernels/squaring/spectrum_layout.h.
#pragma once

#include <stdexcept>

#include "core/squaring/spectra.h"
#include "gpu/squaring/passes.h"

namespace mersenne::gpu {

template <class Arithmetic>
class SpectrumTable {
  using Point = typename Arithmetic::Point;
  using Slice = typename Passes<Arithmetic>::Slice;

 public:
  // For `count` spectra of this shape, and the sums. Throws OutOfDeviceMemory.
  SpectrumTable(const std::shared_ptr<Device>& device, const SpectrumSlice& whole, u32 count)
      : count_(count) {
    SpectrumSlice slice = whole;
    slice.rows = count + Spectra::kSums;
    // The kernels count a slice's points in 32 bits.
    const u64 most_points = std::min<u64>(device->info().largest_allocation / sizeof(Point), ~u32{0});
    const auto most_parts =
        static_cast<u32>(std::max<u64>(most_points / slice.rows >> whole.part_size_bits, 1));
    for (; slice.first_part < whole.parts; slice.first_part += most_parts) {
      slice.parts = std::min(most_parts, whole.parts - slice.first_part);
      slices_.push_back(
          {slice, memory_.emplace_back(device, size_t{slice.parts} * slice.rows << whole.part_size_bits)});
    }
  }

  std::span<const Slice> slices() const { return slices_; }

  // These throw std::out_of_range, as a kernel would reach past its memory.
  u32 row_of_spectrum(u32 spectrum) const {
    require(spectrum < count_);
    return spectrum;
  }
  u32 row_of_sum(u32 sum) const {
    require(sum < Spectra::kSums);
    return count_ + sum;
  }
  void require_inside(const Correlation& sums) const {
    require(sums.centre < sums.terms &&
            sums.coefficients + std::max(sums.centre, sums.terms - 1 - sums.centre) < count_);
    require(sums.count > 0 && sums.values + sums.count <= count_ && sums.start < sums.period);
  }

 private:
  static void require(bool is_inside) {
    if (!is_inside) throw std::out_of_range("a spectrum outside its table");
  }

  u32 count_;
  std::vector<Buffer<Point>> memory_;
  std::vector<Slice> slices_;
};

}  // namespace mersenne::gpu
