#include "core/search/pipeline/region_timing.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <future>

#include "core/base/stopwatch.h"
#include "core/search/pipeline/form_span.h"

namespace mersenne {
namespace {

// Seconds for each item of a probe, which grows until a call's overhead no longer counts. The better of two
// runs leaves out the making of tables and the loading of programs. A GPU gets several calls at once, as it
// does at work: one alone would count the host's part of it too, which is far larger for small regions.
double seconds_an_item(SearchEngine& engine, unsigned calls, u64 first_count, u64 most,
                       const std::function<WorkUnit(u64)>& probe_of) {
  const double long_enough = engine.probe_seconds();
  for (u64 count = std::min(first_count, most);;) {
    const WorkUnit probe = probe_of(count);
    double seconds = HUGE_VAL;
    for (int run = 0; run < 2 && seconds >= long_enough; ++run) {
      const Stopwatch stopwatch;
      const auto search = [&] { return engine.search(probe).seconds_rested; };
      std::vector<std::future<double>> others;
      for (unsigned call = 1; call < calls; ++call) others.push_back(std::async(std::launch::async, search));
      double rested = search();
      for (std::future<double>& other : others) rested = std::min(rested, other.get());
      seconds = std::min(seconds, stopwatch.seconds() - rested);
    }
    if (seconds >= long_enough || count == most) return seconds / static_cast<double>(count * calls);
    const double growth = std::clamp(1.5 * long_enough / seconds, 2.0, 32.0);
    count = std::min(most, static_cast<u64>(static_cast<double>(count) * growth));
  }
}

}  // namespace

RangeShape shape_of(u64 exponent, const KRange& range) {
  const auto in_half_octaves = [](double ratio) {
    return static_cast<int>(std::lround(2 * std::log2(ratio)));
  };
  return {in_half_octaves(range.last.to_double() / static_cast<double>(exponent)),
          in_half_octaves(range.last.to_double() / range.size().to_double()),
          candidate_at(exponent, range.last).bit_width()};
}

bool RegionTiming::is_worth_tables(const KRange& range) const {
  constexpr double kLeastSeconds = 0.25;  // an exponent's lattices take a core up to a tenth of a second
  return seconds_a_k * range.size().to_double() >= kLeastSeconds;
}

void RegionTiming::measure(SearchEngine& engine, bool on_host, unsigned slots,
                           std::optional<KernelFamily> family, u64 exponent, const KRange& range) {
  // One core stands for all.
  const unsigned calls = on_host ? 1 : slots;
  const unsigned cores = on_host ? slots : 1;
  const u64 k_count = range.size().low64();
  if (seconds_a_k == 0) {
    seconds_a_k = seconds_an_item(engine, calls, 1 << 20, k_count,
                                  [&](u64 count) {
                                    return WorkUnit{{{exponent, range.last - (count - 1), count}}, family};
                                  }) /
                  cores;
  }
  if (!needs_measuring(range)) return;
  const double seconds_a_number = seconds_an_item(engine, calls, 1, region_numbers(exponent) - 1,
                                                  [&](u64 count) {
                                                    WorkUnit unit = unit_of(exponent, {range, {1, count}});
                                                    unit.family = family;
                                                    return unit;
                                                  }) /
                                  cores;
  region_time = seconds_a_number * static_cast<double>(region_numbers(exponent)) /
                (seconds_a_k * static_cast<double>(k_count));
}

}  // namespace mersenne
