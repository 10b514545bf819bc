#include "gpu/search/search_slot.h"

#include <algorithm>

#include "gpu/programs/programs.h"
#include "gpu/search/wheels.h"
#include "kernels/search/counter.h"

namespace mersenne::gpu {
namespace {

std::vector<u32> sealed_table(std::vector<u32> values) {
  for (u32 index = 0; index < values.size(); ++index) values[index] = sealed_entry(values[index], index);
  return values;
}

}  // namespace

SearchSlot::SearchSlot(const std::shared_ptr<Device>& device, const SearchLimits& limits)
    : device_(device),
      primes_(device, sieve_primes().size()),
      classes_(device, wheel_classes().size()),
      jobs_(device, limits.jobs),
      roots_(device, kRootsPerLaunch),
      root_seals_(device, kRootsPerLaunch),
      counters_(device, 1),
      matches_(device, limits.matches),
      staged_jobs_(device, limits.jobs),
      staged_counters_(device, 1),
      staged_matches_(device, limits.matches),
      stream_(device) {
  static const std::vector<u32> primes = sealed_table(sieve_primes());
  stream_.write(primes_, primes);
  stream_.write(classes_, sealed_table(wheel_classes()));
}

SearchResult SearchSlot::run(LaunchPlan plan, bool sampled) {
  staged_counters_[0] = {};
  launch_seals_ = 0;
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
                      .overflowed = counters.match_count > matches_.size()};
  if (!result.overflowed) result.matches = read_matches(counters);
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
  jobs_stamp_ = new_stamp();
  for (u32 index = 0; index < count; ++index) {
    staged_jobs_[index] = plan.jobs[start + index];
    staged_jobs_[index].seal = seal_of_job(staged_jobs_[index], index, jobs_stamp_);
  }
  stream_.upload(jobs_.first(count), staged_jobs_.first(count));
}

void SearchSlot::launch(const PlannedLaunch& planned) {
  Entries& entries = entries_of(*planned.kernel);
  SearchLaunch arguments = planned.arguments;
  arguments.jobs_stamp = jobs_stamp_;
  arguments.stamp = new_stamp();
  arguments.seal = seal_of_launch(arguments);
  launch_seals_ += scrambled(arguments.seal);
  const View<SieveRoot> roots = roots_.first(arguments.job_count * arguments.roots_per_job);
  entries.find_roots(stream_, {groups_for(roots.size(), SEARCH_GROUP_SIZE), SEARCH_GROUP_SIZE}, arguments,
                     jobs_, primes_, roots, root_seals_);
  entries.search_segments(stream_, planned.shape, arguments, jobs_, classes_, roots, counters_, matches_,
                          root_seals_);
}

std::vector<Match> SearchSlot::read_matches(const SearchCounters& counters) {
  const size_t count = counters.match_count;
  const PinnedSpan<SearchMatch> staged = staged_matches_.first(count);
  stream_.download(staged, matches_.first(count));
  stream_.wait();
  std::vector<Match> matches;
  matches.reserve(count);
  u32 seal = launch_seals_;
  for (const SearchMatch& match : staged) {
    matches.push_back({match.piece, match.residue_word, match.span_offset});
    seal += seal_of_match(match);
  }
  if (seal != counters.seal) throw_broken_seal(*device_, "a search");
  return matches;
}

}  // namespace mersenne::gpu
