// Searches pieces on one thread: class by class, segment by segment, with the survivors powered in batches.
// Its buffers only grow, so a thread that keeps one allocates nothing after its first long range.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/search/cpu/instruction_set.h"
#include "core/search/cpu/sieve_state.h"
#include "core/search/work_unit.h"

namespace mersenne::cpu {

class PieceSearch {
 public:
  struct Job {
    const SieveLoops* sieve;
    const PoweringKernel* kernel;
    const Span* span;
    u32 piece;  // an index into the result's pieces
    u32 match_mask;
    std::optional<u64> sample_seed;
  };

  // Adds the piece's matches, tally and sample to the result.
  void run(const Job& job, SearchResult& result);

 private:
  // Survivors are listed from this many words at a time, and powered once there is a batch of them.
  static constexpr u32 kListedWords = 32;
  static constexpr u32 kBatchSize = 768;
  static constexpr u32 kMostSurvivors = kBatchSize + 64 * kListedWords;

  void list_classes(u128 first_k);
  void search_class(u32 first_offset, std::optional<u64> sample_seed);
  u32 queue_survivors(u64 origin, u32 first_offset, u32 size);
  void power_survivors(u32 count);

  Job job_{};
  Piece piece_;
  SearchResult* result_ = nullptr;
  u128 first_q_ = 0;

  std::vector<u32> classes_;  // the first offset of each that is searched
  SieveState sieve_;
  // Survivors wait as 32-bit offsets from here, so that the short classes of a short range share batches.
  u64 origin_ = 0;
  u32 survivor_count_ = 0;
  std::array<u32, kMostSurvivors + kSlack> survivors_{};
  std::array<BatchMatch, kMostSurvivors> matches_{};
};

}  // namespace mersenne::cpu
