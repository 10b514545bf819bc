// What one thread needs to run a plan on a device: its own buffers, kernels and stream.
#pragma once

#include <array>
#include <memory>

#include "gpu/runtime/kernel.h"
#include "gpu/search/launch_plan.h"

namespace mersenne::gpu {

// Read by all the slots of a device.
struct SieveTables {
  explicit SieveTables(const std::shared_ptr<Device>& device);

  Buffer<u32> primes;
  Buffer<u32> classes;
};

class SearchSlot {
 public:
  SearchSlot(const std::shared_ptr<Device>& device, const SieveTables& tables, const SearchLimits& limits);

  SearchResult run(LaunchPlan plan, bool sampled);

 private:
  struct Entries {
    Kernel find_roots;
    Kernel search_segments;
  };

  Entries& entries_of(const SearchKernel& kernel);
  void upload_jobs(const LaunchPlan& plan, size_t start);
  void launch(const PlannedLaunch& planned);
  std::vector<Match> read_matches(size_t count);

  std::shared_ptr<Device> device_;
  const SieveTables& tables_;
  Buffer<SearchJob> jobs_;
  Buffer<SieveRoot> roots_;
  Buffer<SearchCounters> counters_;
  Buffer<SearchMatch> matches_;
  Staging<SearchJob> staged_jobs_;
  Staging<SearchCounters> staged_counters_;
  Staging<SearchMatch> staged_matches_;
  std::array<std::unique_ptr<Entries>, kSearchKernels.size()> entries_;  // loaded when first needed
  Stream stream_;
};

}  // namespace mersenne::gpu
