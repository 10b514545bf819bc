// The CPU's search engine: a segmented sieve, then SIMD powering chosen for this CPU at run time.
#pragma once

#include <memory>

#include "core/search/search_engine.h"

namespace mersenne {
namespace cpu {
struct InstructionSet;
}

// search() runs on the calling thread, and concurrency() is `threads`.
std::unique_ptr<SearchEngine> make_cpu_engine(unsigned threads);

// The same on one of cpu::supported_instruction_sets(), in place of the best.
std::unique_ptr<SearchEngine> make_cpu_engine(unsigned threads, const cpu::InstructionSet& instructions);

}  // namespace mersenne
