// The inner loops of the CPU engine, compiled once for each instruction set. The rest of the engine is plain
// C++ and reaches them through this table, so no wide instruction can run on a CPU that lacks it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/base/integers.h"
#include "kernels/search/kernel_spec.h"

namespace mersenne::cpu {

// Vector loops may read and write this many elements past the end of an array.
inline constexpr u32 kSlack = 64;

// The candidates q = first_q + 2 * exponent * offset, all within one kernel's range.
struct CandidateBatch {
  u64 exponent = 0;
  u128 first_q = 0;
  std::span<const u32> offsets;
  u32 match_mask = 0;                 // a candidate matches when its residue word has none of these bits
  const u32* high_offsets = nullptr;  // if given, the offsets' upper words; then exponent < 2^32
};

struct BatchMatch {
  u32 index;  // in the batch
  u32 residue_word;
};

struct PoweringKernel {
  KernelSpec spec;
  double cycles_per_squaring;  // for one candidate; weighs powering against sieving
  // Gives the number of matches. There must be room for every candidate to match.
  u32 (*power)(const CandidateBatch& batch, BatchMatch* matches);
};

struct SieveState;

struct SieveLoops {
  // Prepares `state` for the candidates at k = first_k + offset.
  void (*start_piece)(SieveState& state, u64 exponent, u128 first_k, u32 wheel);
  // Moves to the start of the class at offset = first_offset + wheel * i.
  void (*start_class)(SieveState& state, u32 first_offset);
  // Sieves the class's next `size` positions into state.struck. Only the last size may end inside a word.
  void (*sieve_segment)(SieveState& state, u32 size, bool last);
  // Writes first_offset + wheel * i for each clear bit i, and gives their number.
  u32 (*list_survivors)(std::span<const u64> struck, u32 first_offset, u32 wheel, u32* offsets);
};

struct InstructionSet {
  std::string_view name;
  std::vector<PoweringKernel> kernels;  // the fastest first
  SieveLoops sieve;
};

// Those that this CPU can run, the best first. The last runs anywhere.
std::span<const InstructionSet> supported_instruction_sets();

}  // namespace mersenne::cpu
