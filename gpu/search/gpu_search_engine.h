// The search on any GPU back end: sieve and powering both run on the device.
#pragma once

#include <memory>

#include "core/search/search_engine.h"
#include "gpu/runtime/device.h"

namespace mersenne::gpu {

// Upper limits on top of the device's own. Tests lower them, to reach many edges with little work.
struct SearchLimits {
  u32 segment_positions = ~0U;  // and cells in a tile
  u32 class_positions = ~0U;    // in one job

  u32 jobs = 1 << 15;     // uploaded at once
  u32 matches = 1 << 16;  // in one unit
  // A wheel is used once each of its classes holds this many positions. A larger wheel leaves less to
  // sieve, but cuts a range into shorter segments, which bear a shallower sieve.
  u32 positions_for_wheel = 1 << 17;
  bool measure = true;  // whether the order of the kernels and the sieve's depth are tuned on the device
};

// Starts nothing on the device until it is used.
std::unique_ptr<SearchEngine> make_search_engine(std::shared_ptr<Device> device,
                                                 const SearchLimits& limits = {});

}  // namespace mersenne::gpu
