// What a line of EvenPerfectBitScanner's flags asks for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "apps/arguments.h"
#include "core/compat/legacy/skip_filters.h"
#include "core/search/pipeline/depth.h"

namespace mersenne {

enum class StageDevice { Cpu, Gpu, Hybrid };

// Throws UsageError for a bad value, and reads the blacklist.
struct LegacySettings {
  explicit LegacySettings(const Arguments& flags);

  Depth depth_for(u64 exponent) const;

  std::optional<u64> first_exponent;
  std::optional<u64> last_exponent;
  std::optional<std::string> exponent_file;
  std::string exponent_column;
  bool bit_increment;
  SkipFilters filters;

  std::string mode;
  KRange k_range;  // divisor mode also searches as far as the cycle table reaches
  bool confirm_order;
  bool test;

  StageDevice search_device;
  StageDevice primality_device;
  StageDevice order_device;
  StageDevice cycle_device;
  u64 threads;

  std::filesystem::path cycle_table;
  std::filesystem::path results_path;
};

}  // namespace mersenne
