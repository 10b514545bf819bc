// What a line of EvenPerfectBitScanner's flags asks for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/compat/legacy/skip_filters.h"
#include "core/devices/device_set.h"
#include "core/search/pipeline/depth.h"

namespace mersenne {

struct LegacySettings {
  Depth depth_for(u64 exponent) const;
  KRange range_for(u64 exponent) const { return depth_for(exponent).range_for(exponent); }

  std::optional<u64> first_exponent;
  std::optional<u64> last_exponent;
  std::optional<std::string> exponent_file;
  std::string exponent_column;
  bool bit_increment = false;
  SkipFilters filters;

  std::string mode;
  KRange k_range;  // divisor mode also searches as far as the cycle table reaches
  bool confirm_order = false;
  bool test = false;

  // `gpu` is meant at its word, so unlike `--device auto` it starts the GPU for a small job too.
  Placement search_device = Placement::Gpu;
  Placement primality_device = Placement::Gpu;
  Placement order_device = Placement::Gpu;
  Placement cycle_device = Placement::Gpu;
  u64 threads = 1;

  std::filesystem::path cycle_table;
  std::filesystem::path results_path;
};

}  // namespace mersenne
