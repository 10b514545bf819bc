#include "core/search/check/unit_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <chrono>
#include <cmath>
#include <map>
#include <mutex>
#include <random>
#include <unordered_set>
#include <utility>

#include "core/base/errors.h"
#include "core/math/k_range.h"
#include "core/search/check/known_answers.h"
#include "core/search/check/spots.h"
#include "core/search/pieces.h"

namespace mersenne {
namespace {

using CheckClock = std::chrono::steady_clock;

constexpr u64 kGateWindow = 24;             // some four survivors around each known divisor
constexpr double kNearMissesAUnit = 56;     // up to twice this; enough that a unit with none fails by itself
constexpr double kSampleTimeShare = 0.005;  // of one core, for each engine
constexpr unsigned kSamplesAtStart = 2;     // so many must pass before units go unsampled
constexpr unsigned kSamplesAfterFailure = 100;

struct KernelRecord {
  bool passed_known_answers = false;
  std::string barred;  // why it gets no more work
  NearMissCount run;
  std::unordered_set<u64> run_marks;  // of the near misses in its units
};

struct EngineRecord {
  std::mutex gate;  // held while known answers run, so that they run once
  std::map<const KernelSpec*, KernelRecord> kernels;
  double tested_share = 0.05;  // of the k of a unit
  unsigned samples_owed = kSamplesAtStart;
  u64 region_samples = 0;
  CheckClock::duration sample_pause{};
  CheckClock::time_point next_sample;
};

double total_k(const WorkUnit& unit) {
  double total = 0;
  for (const Span& span : unit.spans) total += static_cast<double>(span.count) / (span.last_quarter ? 4 : 1);
  return total;
}

using Lengths = std::bitset<kCandidateBits + 1>;

void add_lengths(Lengths& lengths, const Span& span) {
  const unsigned last = candidate_at(span.exponent, span.k_first + (span.count - 1)).bit_width();
  for (unsigned bits = candidate_at(span.exponent, span.k_first).bit_width(); bits <= last; ++bits)
    lengths[bits] = true;
}

// Kernels are chosen by the length of q, so one candidate of each length stands for the spans.
std::map<const KernelSpec*, Lengths> kernels_needed(SearchEngine& engine, const WorkUnit& unit,
                                                    std::span<const Span> spans) {
  Lengths lengths;
  for (const Span& span : spans) add_lengths(lengths, span);
  const std::span<const KernelSpec> offered = engine.kernels();
  std::map<const KernelSpec*, Lengths> kernels;
  for (unsigned bits = 0; bits < lengths.size(); ++bits) {
    if (lengths[bits]) kernels[&choose_kernel(unit, offered, bits)][bits] = true;
  }
  return kernels;
}

// Sets the run's match bits. Adds a known divisor of its form for each kernel that it needs, and perhaps a
// sample.
void prepare_run(SearchEngine& engine, WorkUnit& unit, size_t index, bool sampled, std::mt19937_64& random) {
  constexpr double kSurvivingShare = 0.13;  // at the least
  const Ring ring = unit.runs[index].ring;
  const double tests = kSurvivingShare * ring.cells() * static_cast<double>(unit.runs[index].regions.size());
  unit.runs[index].match_bits = std::clamp(std::ilogb(1 + tests / kNearMissesAUnit), 1, 32);
  const Span span{ring.exponent, ring.first_k, ring.k_count()};
  for (const auto& [kernel, lengths] : kernels_needed(engine, unit, {&span, 1})) {
    std::vector<const FormPoint*> choices;
    for (const FormPoint& point : known_points()) {
      if (point.form == ring.form && &choose_kernel(unit, engine.kernels(), point.q().bit_width()) == kernel)
        choices.push_back(&point);
    }
    if (!choices.empty()) unit.runs.push_back(run_at_known_point(*choices[random() % choices.size()]));
  }
  if (!sampled) return;
  if (std::optional<RegionRun> sample = draw_sample(ring, random)) unit.runs.push_back(std::move(*sample));
}

// Every length from 7 to 100 bits has one.
void add_known_divisor(WorkUnit& unit, const Lengths& lengths, std::mt19937_64& random) {
  std::vector<const KnownDivisor*> choices;
  for (const KnownDivisor& divisor : known_divisors()) {
    if (lengths[divisor.q.bit_width()] && divisor.exponent >= kSmallestTunedExponent)
      choices.push_back(&divisor);
  }
  if (choices.empty()) return;
  const KnownDivisor& divisor = *choices[random() % choices.size()];
  unit.spans.push_back(window_around(divisor, random()));
  ++unit.known_spans;
}

// Adds a unit's near misses to its kernel's run. A run shows a shortfall too slight for one unit.
// Work that is done again is left out: it would multiply the luck of its first time.
void extend_run(KernelRecord& kernel, const NearMissCount& count, const CheckedUnit& checked) {
  if (std::max(kernel.run.expected.least, static_cast<double>(kernel.run_marks.size())) > kNearMissRun) {
    kernel.run = {};
    kernel.run_marks.clear();
  }
  const auto is_known = [&](u64 mark) { return kernel.run_marks.contains(mark); };
  if (checked.has_repeats || std::ranges::any_of(checked.near_miss_marks, is_known)) return;
  kernel.run_marks.insert(checked.near_miss_marks.begin(), checked.near_miss_marks.end());
  kernel.run.kernel = count.kernel;
  kernel.run.seen += count.seen;
  kernel.run.expected += count.expected;
  if (!is_plausible(kernel.run.seen, kernel.run.expected)) {
    kernel.barred =
        fmt::format("over its latest units {}; those may have missed factors", describe(kernel.run));
  }
}

}  // namespace

struct UnitChecker::State {
  // Throws unless the kernel may have work. Engines do not wait for each other's known answers.
  void admit(SearchEngine& engine, const KernelSpec& spec) {
    std::unique_lock lock(mutex);
    EngineRecord& record = engines[&engine];
    KernelRecord& kernel = record.kernels[&spec];
    const auto is_new = [&] { return !kernel.passed_known_answers && kernel.barred.empty(); };
    if (is_new()) {
      lock.unlock();
      const std::lock_guard gate(record.gate);
      lock.lock();
      if (is_new()) {
        lock.unlock();
        const std::string failure = test_known_answers(engine, spec, kGateWindow).failure;
        lock.lock();
        kernel.passed_known_answers = failure.empty();
        totals.kernels += failure.empty();
        if (!failure.empty())
          kernel.barred = fmt::format("kernel {} failed its known answers: {}", spec.name, failure);
      }
    }
    if (!kernel.barred.empty()) throw WrongResult(kernel.barred);
  }

  std::mutex mutex;
  std::map<const SearchEngine*, EngineRecord> engines;
  std::mt19937_64 random{std::random_device{}()};
  CheckTotals totals;
};

UnitChecker::UnitChecker() : state_(std::make_unique<State>()) {}
UnitChecker::~UnitChecker() = default;

void UnitChecker::prepare(SearchEngine& engine, WorkUnit& unit) {
  unit.spans.resize(unit.spans.size() - std::exchange(unit.known_spans, 0));
  const std::map<const KernelSpec*, Lengths> kernels = kernels_needed(engine, unit, unit.spans);
  std::erase_if(unit.runs, [](const RegionRun& run) { return run.purpose != RegionRun::Purpose::Work; });
  for (const auto& [kernel, lengths] : kernels) state_->admit(engine, *kernel);
  const double k_count = total_k(unit);
  std::unique_lock lock(state_->mutex);
  EngineRecord& record = state_->engines[&engine];
  unit.match_bits = std::clamp(std::ilogb(1 + k_count * record.tested_share / kNearMissesAUnit), 1, 31);
  for (const auto& [kernel, lengths] : kernels) add_known_divisor(unit, lengths, state_->random);
  unit.sample_seed.reset();
  const CheckClock::time_point now = CheckClock::now();
  // Regions are sampled from their own first unit on, as their kernel is another.
  const bool sampled = record.samples_owed > 0 || now >= record.next_sample ||
                       (!unit.runs.empty() && record.region_samples < kSamplesAtStart);
  if (sampled) record.next_sample = now + record.sample_pause;
  if (sampled && !unit.spans.empty()) unit.sample_seed = state_->random();
  if (unit.runs.empty()) return;
  std::mt19937_64 random(state_->random());
  lock.unlock();
  for (size_t index = unit.runs.size(); index-- > 0;) prepare_run(engine, unit, index, sampled, random);
}

CheckedUnit UnitChecker::check(SearchEngine& engine, const WorkUnit& unit, const SearchResult& result) {
  CheckedUnit checked = check_result(unit, result);
  if (checked.passed()) {
    checked.failure = check_known_spans(unit, result);
    checked.doubts_earlier_units = !checked.passed();
  }
  std::erase_if(checked.factors,
                [&](const SpanFactor& factor) { return factor.span >= unit.asked_spans().size(); });
  const double k_count = total_k(unit);

  const std::lock_guard lock(state_->mutex);
  EngineRecord& record = state_->engines[&engine];
  for (const NearMissCount& count : checked.near_misses) {
    KernelRecord& kernel = record.kernels[count.kernel];
    extend_run(kernel, count, checked);
    if (kernel.barred.empty()) continue;
    checked.failure = kernel.barred;
    checked.doubts_earlier_units = true;
  }
  CheckTotals& totals = state_->totals;
  ++totals.units;
  if (!checked.passed()) {
    ++totals.failures;
    record.samples_owed = kSamplesAfterFailure;
    return {.failure = checked.failure, .doubts_earlier_units = checked.doubts_earlier_units};
  }
  totals.recomputed += checked.recomputed;
  if (result.tally.tested >= 1000) record.tested_share = static_cast<double>(result.tally.tested) / k_count;
  const auto region_samples = std::ranges::count(unit.runs, RegionRun::Purpose::Sample, &RegionRun::purpose);
  record.region_samples += region_samples > 0 ? 1 : 0;
  if (unit.sample_seed || region_samples > 0) {
    ++totals.samples;
    if (record.samples_owed > 0) --record.samples_owed;
    record.sample_pause = std::chrono::duration_cast<CheckClock::duration>(
        std::chrono::duration<double>(checked.sample_seconds / kSampleTimeShare));
    record.next_sample = CheckClock::now() + record.sample_pause;
  }
  return checked;
}

CheckTotals UnitChecker::totals() const {
  const std::lock_guard lock(state_->mutex);
  return state_->totals;
}

}  // namespace mersenne
