// The CPU's search engine: a segmented sieve, then SIMD powering chosen for this CPU at run time.
#pragma once

#include <memory>

#include "core/search/search_engine.h"

namespace mersenne {

// search() runs on the calling thread, and concurrency() is `threads`.
std::unique_ptr<SearchEngine> make_cpu_engine(unsigned threads);

}  // namespace mersenne
