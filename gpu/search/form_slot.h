// What one thread needs to search through forms on a device: its own buffers, kernels and stream.
#pragma once

#include <array>
#include <optional>

#include "gpu/runtime/kernel.h"
#include "gpu/runtime/stream.h"
#include "gpu/search/gpu_search_engine.h"
#include "gpu/search/lattice_table.h"
#include "kernels/search/kernel_table.h"

namespace mersenne::gpu {

class FormSlot {
 public:
  FormSlot(const std::shared_ptr<Device>& device, const SearchLimits& limits, LatticeTables& tables);

  // Searches the unit's runs, into the result's passes. Throws WrongResult for a broken seal.
  void run(const WorkUnit& unit, std::span<const KernelSpec> kernels, SearchResult& result);

 private:
  struct Queued {
    RingPass* pass;
    FormLaunch arguments;
    u32 checksum;
  };

  void queue_pass(const RegionRun& run, RingPass& pass, SearchResult& result);
  void run_queued(SearchResult& result);
  void read_matches(SearchResult& result);
  Kernel& kernel_for(const RingPass& pass);

  std::shared_ptr<Device> device_;
  u32 most_cells_;
  LatticeTables& tables_;
  Buffer<u32> words_;
  Buffer<FormCounters> counters_;
  Buffer<SearchMatch> matches_;
  Buffer<u32> copied_tile_;
  Staging<u32> staged_words_;
  Staging<FormCounters> staged_counters_;
  std::vector<Queued> queued_;
  u32 words_queued_ = 0;
  std::array<std::optional<Kernel>, kSearchKernels.size()> kernels_;  // loaded when first needed
  Stream stream_;
};

}  // namespace mersenne::gpu
