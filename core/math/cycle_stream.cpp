#include "core/math/cycle_stream.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

namespace mersenne {
namespace {

// About 100,000 primes: enough to fill a GPU, and 4 MB as cycles and text.
constexpr u64 kCycleBlockLength = u64{1} << 21;
constexpr int kMostBlocksInFlight = 96;

}  // namespace

void process_cycles(NumberEngine& engine, u64 first, u64 last, const CycleBlockWork& work) {
  using Delivery = std::function<void()>;
  u64 next = first;
  const auto start_block = [&](tbb::flow_control& flow) {
    if (next > last) flow.stop();
    return std::exchange(next, next + kCycleBlockLength);
  };
  const auto compute = [&](u64 start) {
    const u64 end = start + std::min(last - start, kCycleBlockLength - 1);
    return work(engine.find_cycles(start, end), end);
  };
  tbb::parallel_pipeline(std::min(2 * tbb::this_task_arena::max_concurrency(), kMostBlocksInFlight),
                         tbb::make_filter<void, u64>(tbb::filter_mode::serial_in_order, start_block) &
                             tbb::make_filter<u64, Delivery>(tbb::filter_mode::parallel, compute) &
                             tbb::make_filter<Delivery, void>(tbb::filter_mode::serial_in_order,
                                                              [](const Delivery& deliver) { deliver(); }));
}

void stream_mersenne_divisors(NumberEngine& engine, u64 last, const CycleSink& sink) {
  process_cycles(engine, 0, last, [&sink](std::vector<DivisorCycle> cycles, u64 reached) {
    std::erase_if(cycles, [](const DivisorCycle& entry) { return !is_prime(entry.cycle); });
    return [&sink, kept = std::move(cycles), reached] { sink(kept, reached); };
  });
}

}  // namespace mersenne
