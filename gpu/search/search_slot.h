// What one thread needs to run a plan on a device: its own buffers, kernels and stream.
#pragma once

#include <array>
#include <memory>

#include "gpu/runtime/kernel.h"
#include "gpu/search/launch_plan.h"

namespace mersenne::gpu {

// Each slot has its own tables too. One that meets a broken seal is destroyed, and the next starts afresh.
class SearchSlot {
 public:
  SearchSlot(const std::shared_ptr<Device>& device, const SearchLimits& limits);

  // Throws WrongResult for a broken seal.
  SearchResult run(LaunchPlan plan, bool sampled);

 private:
  struct Entries {
    Kernel find_roots;
    Kernel search_segments;
  };

  Entries& entries_of(const SearchKernel& kernel);
  void upload_jobs(const LaunchPlan& plan, size_t start);
  void launch(const PlannedLaunch& planned);
  std::vector<Match> read_matches(const SearchCounters& counters);

  std::shared_ptr<Device> device_;
  Buffer<u32> primes_;
  Buffer<u32> classes_;
  Buffer<SearchJob> jobs_;
  Buffer<SieveRoot> roots_;
  Buffer<u32> root_seals_;
  Buffer<SearchCounters> counters_;
  Buffer<SearchMatch> matches_;
  Staging<SearchJob> staged_jobs_;
  Staging<SearchCounters> staged_counters_;
  Staging<SearchMatch> staged_matches_;
  std::array<std::unique_ptr<Entries>, kSearchKernels.size()> entries_;  // loaded when first needed
  u32 jobs_stamp_ = 0;
  u32 launch_seals_ = 0;
  Stream stream_;
};

}  // namespace mersenne::gpu
