#include "gpu/search/search_slot.h"

#include <algorithm>

#include "gpu/programs/programs.h"
#include "gpu/search/wheels.h"

namespace mersenne::gpu {
namespace {

u64 counter_value(const u32 (&words)[2]) { return u64{words[1]} << 32 | words[0]; }

}  // namespace

SieveTables::SieveTables(const std::shared_ptr<Device>& device)
    : primes(device, sieve_primes().size()), classes(device, wheel_classes().size()) {
  Stream stream(device);
  stream.write(primes, sieve_primes());
  stream.write(classes, wheel_classes());
}

SearchSlot::SearchSlot(const std::shared_ptr<Device>& device, const SieveTables& tables,
                       const SearchLimits& limits)
    : device_(device),
      tables_(tables),
      jobs_(device, limits.jobs),
      roots_(device, kRootsPerLaunch),
      counters_(device, 1),
      matches_(device, limits.matches),
      staged_jobs_(device, limits.jobs),
      staged_counters_(device, 1),
      staged_matches_(device, limits.matches),
      stream_(device) {}

SearchResult SearchSlot::run(LaunchPlan plan, bool sampled) {
  staged_counters_[0] = {};
  stream_.upload(counters_, staged_counters_);
  for (const PlannedLaunch& planned : plan.launches) {
    if (planned.arguments.first_job == 0) upload_jobs(plan, planned.upload_start);
    launch(planned);
  }
  stream_.download(staged_counters_, counters_);
  stream_.wait();

  const SearchCounters& counters = staged_counters_[0];
  SearchResult result{.pieces = std::move(plan.pieces),
                      .tally = {counter_value(counters.positions), counter_value(counters.offset_sum),
                                counter_value(counters.tested)},
                      .overflowed = counter_value(counters.match_count) > matches_.size()};
  if (!result.overflowed) result.matches = read_matches(counter_value(counters.match_count));
  if (sampled) {
    result.sample = {plan.sampled_piece, counters.sample_span_offset, counters.sample_positions,
                     counters.sample_survivors};
  }
  return result;
}

SearchSlot::Entries& SearchSlot::entries_of(const SearchKernel& kernel) {
  std::unique_ptr<Entries>& entries = entries_[&kernel - kSearchKernels.data()];
  if (!entries) {
    const Program& program = embedded_program("search_" + std::string(kernel.spec.name));
    entries = std::make_unique<Entries>(
        Entries{{device_, program, "find_roots"}, {device_, program, "search_segments"}});
  }
  return *entries;
}

void SearchSlot::upload_jobs(const LaunchPlan& plan, size_t start) {
  if (start > 0) stream_.wait();  // the last upload may still be reading the staging memory
  const size_t count = std::min(jobs_.size(), plan.jobs.size() - start);
  std::copy_n(&plan.jobs[start], count, staged_jobs_.begin());
  stream_.upload(jobs_.first(count), staged_jobs_.first(count));
}

void SearchSlot::launch(const PlannedLaunch& planned) {
  Entries& entries = entries_of(*planned.kernel);
  const SearchLaunch& arguments = planned.arguments;
  const View<SieveRoot> roots = roots_.first(arguments.job_count * arguments.roots_per_job);
  entries.find_roots(stream_, {groups_for(roots.size(), SEARCH_GROUP_SIZE), SEARCH_GROUP_SIZE}, arguments,
                     jobs_, tables_.primes, roots);
  entries.search_segments(stream_, planned.shape, arguments, jobs_, tables_.classes, roots, counters_,
                          matches_);
}

std::vector<Match> SearchSlot::read_matches(size_t count) {
  const PinnedSpan<SearchMatch> staged = staged_matches_.first(count);
  stream_.download(staged, matches_.first(count));
  stream_.wait();
  std::vector<Match> matches;
  matches.reserve(count);
  for (const SearchMatch& match : staged)
    matches.push_back({match.piece, match.residue_word, match.span_offset});
  return matches;
}

}  // namespace mersenne::gpu
