#include "core/hunt/speeds.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/stop.h"
#include "core/search/check/gmp_engine.h"
#include "core/search/pipeline/region_timing.h"

namespace mersenne {
namespace {

// Smaller exponents cost no time worth telling apart.
constexpr u64 kSmallestTimedExponent = 521;

// Half octaves, and whole ones where a transform is slow to set up. Past the last, which no cache holds, time
// grows evenly.
u64 timed_bits_for(u64 exponent) {
  const double octaves =
      std::log2(static_cast<double>(std::clamp<u64>(exponent, kSmallestTimedExponent, 1 << 25)));
  return static_cast<u64>(std::exp2(octaves > 20 ? std::round(octaves) : std::round(2 * octaves) / 2)) | 1;
}

}  // namespace

double MeasuredSpeeds::search_rate(SearchEngine& engine, u64 exponent, unsigned level) const {
  constexpr u64 kFewestK = 1 << 24;  // a shorter range would time its set-up
  KRange range = k_range_of_bits(exponent, level - 1, level);
  range.last = range.first + std::clamp<UInt256>(range.size(), kFewestK, u64{1} << 62) - 1;
  const SieveChoice choice{level <= kTunedCandidateBits ? sieve_ : SieveMode::Classes};
  range.last = choice.first_part_end(exponent, range);
  RegionTiming timing;
  if (!choice.may_take_forms(exponent, range)) timing.region_time = HUGE_VAL;
  timing.measure(engine, false, engine.concurrency(), kernel_, exponent, range);
  return 1 / (timing.seconds_a_k * std::min(1.0, timing.region_time.value_or(HUGE_VAL) + 0.25));
}

double MeasuredSpeeds::seconds_a_k(u64 exponent, unsigned level) {
  exponent = std::max(exponent, kSmallestTimedExponent);
  level = std::clamp<unsigned>(level, std::bit_width(exponent) + 24, kTunedCandidateBits + 1);
  double& seconds = search_seconds_[{std::bit_width(exponent) / 3, (level - 1) / 4}];
  if (seconds > 0) return seconds;
  throw_if_stopped(context_.stop);
  if (level > kTunedCandidateBits) {
    GmpEngine engine(devices_.threads());
    return seconds = 1 / search_rate(engine, exponent, level);
  }
  double rate = 0;
  for (const DeviceEngines& device : devices_.each()) {
    const std::shared_ptr<DeviceRecord> record = devices_.records()->of(device.search->name());
    try {
      if (record->takes(WorkKind::Search)) rate += search_rate(*device.search, exponent, level);
    } catch (const Fault& fault) {
      record->count_failure(WorkKind::Search, fault);
    }
  }
  if (rate == 0) rate = search_rate(*devices_.cpu().search, exponent, level);
  return seconds = 1 / rate;
}

// Each device once, with the jobs that it would have.
std::vector<JobDevice> MeasuredSpeeds::places_for(u64 exponent) {
  const u64 tests = (exponents_ + 1) / 2;  // about so many survive the search
  std::vector<JobDevice> places;
  for (JobDevice& place : devices_.job_devices(Placement::Every, exponent)) {
    if (tests < place.least_jobs || std::ranges::count(places, place.device, &JobDevice::device) > 0)
      continue;
    if (place.is_batch())
      place.jobs_at_once = static_cast<unsigned>(std::min<u64>(place.jobs_at_once, tests));
    places.push_back(place);
  }
  return places;
}

Stage2Room MeasuredSpeeds::stage_2_room(u64 exponent) {
  const std::vector<JobDevice> places = places_for(exponent);
  const auto first = std::ranges::find_if(places, [&](const JobDevice& place) {
    return place.is_cpu || place.is_batch() ||
           std::isfinite(place.seconds_for(timed_bits_for(exponent), place.jobs_at_once));
  });
  const Stage2Room room = mersenne::stage_2_room(*first->device, exponent);
  return first->is_batch() ? Stage2Room{memory_of_batched_job(*first->device, exponent)} : room;
}

double MeasuredSpeeds::seconds_a_squaring(u64 exponent) {
  constexpr double kGrowth = 1.1;  // of a transform's time, as a power of its length
  throw_if_stopped(context_.stop);
  // Neighbours share a figure. A batch's lengths are far apart, so it is asked at the neighbours' own size.
  const int dropped = std::max(0, static_cast<int>(std::bit_width(exponent)) - 6);
  const u64 near = exponent >> dropped << dropped;
  const auto scaled = [&](double seconds, u64 from, u64 to) {
    return seconds * std::pow(static_cast<double>(to) / static_cast<double>(from), kGrowth);
  };
  double& seconds = squaring_seconds_[near];
  if (seconds == 0) {
    double rate = 0;
    bool has_batch = false;
    for (const JobDevice& place : places_for(exponent)) {
      // The CPU gets only the jobs that a batch has no room for.
      if (place.is_cpu && rate > 0 && (!place.beside_gpus || has_batch)) continue;
      const u64 bits = place.is_batch() ? near : timed_bits_for(exponent);
      rate += 1 / scaled(place.seconds_for(bits, place.jobs_at_once), bits, near);
      has_batch |= place.is_batch();
    }
    seconds = 1 / rate;
  }
  return scaled(seconds, near, exponent);
}

// On cores of about 3 GHz. GMP's two gcds are spread over all cores, but a batch's set-up is not.
double MeasuredSpeeds::host_seconds_a_pm1(u64 exponent) {
  constexpr double kSecondsToSetUpInABatch = 0.003;
  const double gcd = 0.0025 * std::pow(static_cast<double>(exponent) / 1e5, 1.36);
  return 2 * gcd / devices_.threads() +
         (std::ranges::any_of(places_for(exponent), &JobDevice::is_batch) ? kSecondsToSetUpInABatch : 0);
}

std::string MeasuredSpeeds::device_names() {
  std::vector<std::string> names;
  for (const DeviceEngines& device : devices_.each()) names.push_back(device.search->name());
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace mersenne
