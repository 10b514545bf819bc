#include "gpu/search/launch_plan.h"

#include <algorithm>
#include <bit>
#include <map>

#include "core/math/k_range.h"
#include "core/search/pieces.h"
#include "gpu/search/wheels.h"

namespace mersenne::gpu {
namespace {

constexpr u64 divide_up(u64 a, u64 b) { return a / b + (a % b != 0); }

// A prime pays while the tests that it saves outweigh its strikes, one look at it from each segment, and
// finding its root. The costs are issue slots, fitted on an H100.
SievePlan plan_sieve(const SearchKernel& kernel, u64 exponent, u64 count, const DeviceInfo& device,
                     const SearchLimits& limits, double depth) {
  constexpr double kStrikeCost = 8;
  constexpr double kLookCost = 64;
  constexpr double kRootCost = 1500;
  const Wheel* wheel = kWheels.data();
  while (wheel != &kWheels.back() && count / wheel[1].size >= limits.positions_for_wheel) ++wheel;

  const u64 class_positions = divide_up(count, wheel->size);
  const u64 segments = divide_up(class_positions, segment_capacity(kernel, device, limits));
  const u64 positions = class_positions / segments;
  const double surviving =
      0.8 / (std::bit_width(positions) + 1) * wheel->size / wheel->class_count;  // Mertens
  const double test_cost = kernel.test_cost(exponent);
  const double limit = depth * static_cast<double>(positions) * (surviving * test_cost - kStrikeCost) /
                       (kLookCost + kRootCost / static_cast<double>(segments * wheel->class_count));

  // Three significant bits leave few shapes, and so few launches.
  const auto whole = static_cast<u32>(std::clamp<double>(limit, 64, kDeepestSieve));
  const unsigned dropped = std::bit_width(whole) - 3;
  return {wheel->size, whole >> dropped << dropped};
}

struct JobShape {
  const KernelSpec* kernel;
  u32 wheel;
  bool last_quarter;
  u32 sieve_limit;
  u32 segments;
  u32 size_class;  // keeps short segments from taking the local memory of long ones

  friend auto operator<=>(const JobShape&, const JobShape&) = default;
};

SearchJob make_job(const SearchKernel& kernel, const Span& span, const Piece& piece, u32 piece_index,
                   u64 offset, u64 count) {
  const UInt256 k = span.k_first + offset;
  const UInt256 q = candidate_at(span.exponent, k);
  return {.ladder = kernel.ladder(span.exponent, q.bit_width()),
          .exponent = span.exponent,
          .span_offset = offset,
          .q_low = q.low64(),
          .q_high = static_cast<u32>(q.limbs()[1]),
          .piece = piece_index,
          .full_turns = static_cast<u32>(count / piece.wheel),
          .extra_k = static_cast<u32>(count % piece.wheel),
          .class_factor = static_cast<u16>(inverse_modulo_wheels(span.exponent)),
          .class_shift = static_cast<u16>(piece.wheel - k % piece.wheel)};
}

u32 longest_segment(u64 full_turns, u32 segments) {
  return static_cast<u32>(divide_up(full_turns + 1, segments));
}

std::map<JobShape, std::vector<SearchJob>> jobs_by_shape(const WorkUnit& unit,
                                                         const std::vector<Piece>& pieces,
                                                         const DeviceInfo& device,
                                                         const SearchLimits& limits) {
  std::map<JobShape, std::vector<SearchJob>> jobs;
  for (u32 index = 0; index < pieces.size(); ++index) {
    const Piece& piece = pieces[index];
    const SearchKernel& kernel = search_kernel_of(*piece.kernel);
    u64 jobs_left = divide_up(
        piece.count, u64{piece.wheel} * std::min(limits.class_positions, SEARCH_MAX_CLASS_POSITIONS));
    for (u64 done = 0; jobs_left > 0; --jobs_left) {
      const u64 count = (piece.count - done) / jobs_left;
      const SearchJob job =
          make_job(kernel, unit.spans[piece.span], piece, index, piece.offset + done, count);
      const auto segments =
          static_cast<u32>(divide_up(job.full_turns + 1, segment_capacity(kernel, device, limits)));
      const auto size_class = static_cast<u32>(std::bit_width(longest_segment(job.full_turns, segments)));
      jobs[{piece.kernel, piece.wheel, unit.spans[piece.span].last_quarter, piece.sieve_limit, segments,
            size_class}]
          .push_back(job);
      done += count;
    }
  }
  return jobs;
}

u32 primes_up_to(u32 limit, const Wheel& wheel) {
  const auto first = sieve_primes().begin() + wheel.first_prime;
  return static_cast<u32>(std::upper_bound(first, sieve_primes().end(), limit) - first);
}

// All but which jobs it takes.
PlannedLaunch launch_for(const JobShape& shape, const std::vector<SearchJob>& jobs, const WorkUnit& unit,
                         const SearchLimits& limits) {
  const Wheel& wheel = wheel_of_size(shape.wheel);
  u32 positions = 0;
  for (const SearchJob& job : jobs)
    positions = std::max(positions, longest_segment(job.full_turns, shape.segments));
  const u32 prime_count = primes_up_to(shape.sieve_limit, wheel);
  // Lanes share a prime while each gets four strikes or more.
  const u32 lane_primes = primes_up_to(std::min(shape.sieve_limit, positions / (4 * SEARCH_LANES)), wheel);
  const u32 words = (positions + 31) / 32;
  return {.kernel = &search_kernel_of(*shape.kernel),
          .arguments = {.wheel = wheel.size,
                        .first_class = wheel.first_class,
                        .class_count = wheel.class_count / (shape.last_quarter ? 4 : 1),
                        .segments = shape.segments,
                        .first_prime = wheel.first_prime,
                        .prime_count = prime_count,
                        .roots_per_job = std::max<u32>(prime_count, SEARCH_TINY_PRIMES),
                        .lane_primes = std::max<u32>(lane_primes, SEARCH_TINY_PRIMES),
                        .match_mask = static_cast<u32>((u64{1} << unit.match_bits) - 1),
                        .match_capacity = limits.matches,
                        .sample_group = ~0U},
          .shape = {.group_size = SEARCH_GROUP_SIZE, .local_bytes = static_cast<u32>(sizeof(u32)) * words}};
}

// Takes a job, a class and a turn of the wheel from the seed. Going by the turn never gives an empty segment.
void choose_sample(LaunchPlan& plan, const WorkUnit& unit) {
  u64 seed = *unit.sample_seed;
  const auto draw = [&seed](u64 choices) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return static_cast<u32>((seed >> 32) % choices);
  };
  PlannedLaunch* launch = nullptr;
  u32 job_index = 0;
  const auto drawn_job = [&] {
    return plan.jobs[launch->upload_start + launch->arguments.first_job + job_index];
  };
  do {
    launch = &plan.launches[draw(plan.launches.size())];
    job_index = draw(launch->arguments.job_count);
  } while (plan.pieces[drawn_job().piece].span >= unit.asked_spans().size());
  SearchLaunch& arguments = launch->arguments;
  const SearchJob job = drawn_job();
  const u32 segment =
      draw(std::max(job.full_turns, 1U)) / longest_segment(job.full_turns, arguments.segments);
  arguments.sample_group =
      (job_index * arguments.segments + segment) * arguments.class_count + draw(arguments.class_count);
  plan.sampled_piece = job.piece;
}

}  // namespace

u32 local_bits_for(const DeviceInfo& device, unsigned groups_per_unit, u32 fixed_bytes) {
  // Where a group may have 96 KiB or more, that is about all that a compute unit has. NVIDIA's OpenCL allows
  // 48 KiB of a larger store. Elsewhere two groups must fit.
  const u32 allowed = device.local_memory_bytes;
  const bool has_more = device.vendor == kVendorNvidia && allowed <= 48 << 10;
  const u32 bytes = allowed >= 96 << 10 ? std::min(allowed, 224U << 10) / groups_per_unit
                    : has_more          ? allowed
                                        : allowed / 2;
  constexpr u32 kDriverBytes = 1024;
  return 8 * (bytes - kDriverBytes - fixed_bytes);
}

u32 segment_capacity(const SearchKernel& kernel, const DeviceInfo& device, const SearchLimits& limits) {
  return std::min({limits.segment_positions,
                   local_bits_for(device, kernel.groups_per_unit, SEARCH_FIXED_LOCAL_BYTES),
                   SEARCH_MAX_SEGMENT_POSITIONS});
}

const SearchKernel& search_kernel_of(const KernelSpec& spec) {
  return *std::find_if(kSearchKernels.begin(), kSearchKernels.end(),
                       [&](const SearchKernel& kernel) { return kernel.spec.name == spec.name; });
}

LaunchPlan plan_launches(const WorkUnit& unit, std::span<const KernelSpec> kernels, const DeviceInfo& device,
                         const SearchLimits& limits, double depth) {
  LaunchPlan plan;
  plan.pieces = cut_into_pieces(unit, kernels, [&](const KernelSpec& kernel, u64 exponent, u64 count) {
    return plan_sieve(search_kernel_of(kernel), exponent, count, device, limits, depth);
  });
  for (const auto& [shape, jobs] : jobs_by_shape(unit, plan.pieces, device, limits)) {
    PlannedLaunch launch = launch_for(shape, jobs, unit, limits);
    SearchLaunch& arguments = launch.arguments;
    for (size_t taken = 0; taken < jobs.size(); taken += arguments.job_count) {
      arguments.first_job = plan.jobs.size() % limits.jobs;
      arguments.job_count =
          static_cast<u32>(std::min<size_t>({jobs.size() - taken, kRootsPerLaunch / arguments.roots_per_job,
                                             limits.jobs - arguments.first_job}));
      launch.shape.groups = arguments.job_count * arguments.class_count * arguments.segments;
      launch.upload_start = plan.jobs.size() - arguments.first_job;
      plan.launches.push_back(launch);
      plan.jobs.insert(plan.jobs.end(), &jobs[taken], &jobs[taken] + arguments.job_count);
    }
  }
  if (unit.sample_seed && !plan.launches.empty()) choose_sample(plan, unit);
  return plan;
}

}  // namespace mersenne::gpu
