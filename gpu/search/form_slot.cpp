#include "gpu/search/form_slot.h"

#include <algorithm>
#include <cstring>

#include "core/search/tiles.h"
#include "gpu/programs/programs.h"
#include "gpu/search/launch_plan.h"
#include "kernels/search/counter.h"

namespace mersenne::gpu {
namespace {

constexpr u32 kQueuedWords = 1 << 21;
constexpr u32 kMostQueuedLaunches = 16;
constexpr u32 kMostGroups = 1 << 22;  // in a launch
constexpr u32 kWordsOfARegion = sizeof(Region) / sizeof(u32);

// A lattice pays while the tests that it saves outweigh one look at it from each tile. Fitted on an H100.
u32 plan_ring_sieve(const KernelSpec& kernel, u64 exponent, double cells) {
  constexpr double kLimitForATestCost = 0.0007;
  const double limit = cells * search_kernel_of(kernel).test_cost(exponent) * kLimitForATestCost;
  return static_cast<u32>(std::clamp<double>(limit, 64, kDeepestRingSieve));
}

}  // namespace

FormSlot::FormSlot(const std::shared_ptr<Device>& device, const SearchLimits& limits, LatticeTables& tables)
    : device_(device),
      most_cells_(std::max<u32>(
          32 * FORM_ROW_MULTIPLE,
          std::min({limits.segment_positions,
                    local_bits_for(device->info(), FORM_GROUPS_PER_UNIT, FORM_FIXED_LOCAL_BYTES)}))),
      tables_(tables),
      words_(device, kQueuedWords),
      counters_(device, kMostQueuedLaunches),
      matches_(device, limits.matches),
      copied_tile_(device, most_cells_ / 32),
      staged_words_(device, kQueuedWords),
      staged_counters_(device, kMostQueuedLaunches),
      stream_(device) {}

void FormSlot::run(const WorkUnit& unit, std::span<const KernelSpec> kernels, SearchResult& result) {
  result.passes = cut_into_passes(unit, kernels, most_cells_, plan_ring_sieve);
  for (RingPass& pass : result.passes) queue_pass(unit.runs[pass.run], pass, result);
  run_queued(result);
}

void FormSlot::queue_pass(const RegionRun& run, RingPass& pass, SearchResult& result) {
  const std::shared_ptr<const LatticeTable> table = tables_.of(pass);
  const std::vector<Cell> all_tiles = tiles_of(run, pass);
  const bool is_sample = run.purpose == RegionRun::Purpose::Sample;
  for (std::span<const Cell> tiles_left = all_tiles; !tiles_left.empty();) {
    const std::span<const Cell> tiles =
        tiles_left.first(std::min<size_t>(tiles_left.size(), kQueuedWords / 8));
    tiles_left = tiles_left.subspan(tiles.size());
    const size_t fixed_words = table->words.size() + tiles.size_bytes() / sizeof(u32);
    const size_t most_regions =
        std::min((kQueuedWords - fixed_words) / kWordsOfARegion, kMostGroups / tiles.size());
    for (std::span<const Region> regions_left = run.regions; !regions_left.empty();) {
      const std::span<const Region> regions = regions_left.first(std::min(regions_left.size(), most_regions));
      regions_left = regions_left.subspan(regions.size());
      const auto words = static_cast<u32>(fixed_words + regions.size() * kWordsOfARegion);
      const bool copy_is_taken = std::ranges::any_of(
          queued_, [](const Queued& queued) { return queued.arguments.copies_tile != 0; });
      if (words_queued_ + words > kQueuedWords || queued_.size() == kMostQueuedLaunches ||
          (is_sample && copy_is_taken))
        run_queued(result);

      u32* const staged = &staged_words_[words_queued_];
      u32* const after_table = std::ranges::copy(table->words, staged).out;
      std::memcpy(after_table, regions.data(), regions.size_bytes());
      std::memcpy(after_table + regions.size() * kWordsOfARegion, tiles.data(), tiles.size_bytes());
      u32 checksum = table->checksum;
      for (auto at = static_cast<u32>(table->words.size()); at < words; ++at)
        checksum += checksum_term(staged[at], at);

      const Ring& ring = pass.ring;
      const UInt256 first_q = candidate_at(ring.exponent, ring.first_k);
      FormLaunch arguments{
          .ladder = search_kernel_of(*pass.kernel).ladder(ring.exponent, first_q.bit_width()),
          .ring = ring.bounds(),
          .q_low = first_q.low64(),
          .q_high = static_cast<u32>(first_q.limbs()[1]),
          .width = pass.tile.width,
          .height = pass.tile.height,
          .row_end = table->row_end,
          .walk_end = table->walk_end,
          .lattice_end = table->lattice_end,
          .regions = static_cast<u32>(regions.size()),
          .tiles = static_cast<u32>(tiles.size()),
          .first_word = words_queued_,
          .words = words,
          .counters = static_cast<u32>(queued_.size()),
          .match_mask = static_cast<u32>((u64{1} << run.match_bits) - 1),
          .match_capacity = static_cast<u32>(matches_.size()),
          .copies_tile = is_sample ? 1U : 0U};
      arguments.seal = seal_of_form_launch(arguments);
      queued_.push_back({&pass, arguments, checksum});
      words_queued_ += (words + 3) / 4 * 4;  // offsets are aligned to 16 bytes
    }
  }
}

void FormSlot::run_queued(SearchResult& result) {
  if (queued_.empty()) return;
  // The counters start from a stamp, so that none of an earlier run can pass for these.
  const u32 stamp = new_stamp();
  std::ranges::fill(staged_counters_, FormCounters{.checksum = stamp});
  stream_.upload(counters_, staged_counters_);
  stream_.upload(words_.first(words_queued_), staged_words_.first(words_queued_));
  for (const auto& [pass, arguments, checksum] : queued_) {
    const LaunchShape shape{arguments.regions * arguments.tiles, SEARCH_GROUP_SIZE,
                            arguments.width * arguments.height / 8};
    kernel_for (*pass)(stream_, shape, arguments, words_, counters_, matches_, copied_tile_);
  }
  stream_.download(staged_counters_, counters_);
  stream_.wait();

  for (const auto& [pass, arguments, checksum] : queued_) {
    const FormCounters& counters = staged_counters_[arguments.counters];
    if (counters.checksum != stamp + checksum) throw_broken_seal(*device_, "a search through forms");
    pass->tile_sum += counter_value(counters.tile_sum);
    pass->cells += counter_value(counters.cells);
    pass->tested += counter_value(counters.tested);
    if (arguments.copies_tile == 0) continue;
    const std::vector<u32> struck = stream_.read(copied_tile_.first(arguments.width / 32 * arguments.height));
    for (u32 j = 0; j < arguments.height; ++j) {
      for (u32 i = 0; i < arguments.width; ++i)
        pass->survives.push_back(~struck[i / 32 * arguments.height + j] >> i % 32 & 1);
    }
  }
  read_matches(result);
  queued_.clear();
  words_queued_ = 0;
}

void FormSlot::read_matches(SearchResult& result) {
  const FormCounters& counters = staged_counters_[0];
  if (counters.match_count > matches_.size()) {
    result.overflowed = true;
    return;
  }
  const std::vector<SearchMatch> matches = stream_.read(matches_.first(counters.match_count));
  u32 seal = 0;
  for (const SearchMatch& match : matches) seal += seal_of_match(match);
  if (seal != counters.match_seal) throw_broken_seal(*device_, "a search through forms");
  for (const SearchMatch& match : matches)
    queued_.at(match.piece).pass->matches.push_back({match.span_offset, match.residue_word});
}

Kernel& FormSlot::kernel_for(const RingPass& pass) {
  std::optional<Kernel>& kernel = kernels_[&search_kernel_of(*pass.kernel) - kSearchKernels.data()];
  if (!kernel)
    kernel.emplace(device_, embedded_program("forms_" + std::string(pass.kernel->name)), "search_tiles");
  return *kernel;
}

}  // namespace mersenne::gpu
