#include "core/search/cpu/cpu_engine.h"

#include <algorithm>

#include "core/base/per_thread.h"
#include "core/search/cpu/instruction_set.h"
#include "core/search/cpu/piece_search.h"
#include "core/search/cpu/ring_search.h"
#include "core/search/cpu/sieve_plan.h"
#include "core/search/pieces.h"
#include "core/search/tiles.h"

namespace mersenne {
namespace {

class CpuEngine final : public SearchEngine {
 public:
  CpuEngine(unsigned threads, const cpu::InstructionSet& instructions)
      : threads_(threads), instructions_(instructions) {
    for (const cpu::PoweringKernel& kernel : instructions.kernels) specs_.push_back(kernel.spec);
  }

  std::string name() const override { return "cpu"; }
  std::span<const KernelSpec> kernels() override { return specs_; }
  unsigned concurrency() const override { return threads_; }
  // Finding the sieve's roots then takes under 1%, and a stop is still prompt.
  double unit_seconds() const override { return 0.25; }

  SearchResult search(const WorkUnit& unit) override {
    SearchResult result;
    result.pieces = cut_into_pieces(unit, specs_, [this](const KernelSpec& spec, u64 exponent, u64 count) {
      return cpu::plan_sieve(kernel_of(spec), exponent, count);
    });
    static const PerThread<cpu::PieceSearch> piece_searches;
    cpu::PieceSearch& piece_search = piece_searches.get();
    const u64 piece_count = result.pieces.size();
    const auto is_asked = [&](const Piece& piece) { return piece.span < unit.asked_spans().size(); };
    const auto asked_pieces =
        static_cast<u64>(std::ranges::partition_point(result.pieces, is_asked) - result.pieces.begin());
    const u32 match_mask = static_cast<u32>((u64{1} << unit.match_bits) - 1);
    for (u32 index = 0; index < piece_count; ++index) {
      const Piece& piece = result.pieces[index];
      cpu::PieceSearch::Job job{&instructions_.sieve, &kernel_of(*piece.kernel), &unit.spans[piece.span],
                                index, match_mask};
      if (unit.sample_seed && *unit.sample_seed % asked_pieces == index)
        job.sample_seed = *unit.sample_seed / asked_pieces;
      piece_search.run(job, result);
    }
    result.passes =
        cut_into_passes(unit, specs_, cpu::kMostTileCells,
                        [](const KernelSpec&, u64, double cells) { return cpu::plan_ring_sieve(cells); });
    for (RingPass& pass : result.passes) cpu::search_ring(unit.runs[pass.run], kernel_of(*pass.kernel), pass);
    return result;
  }

 private:
  const cpu::PoweringKernel& kernel_of(const KernelSpec& spec) const {
    return instructions_.kernels[&spec - specs_.data()];
  }

  unsigned threads_;
  const cpu::InstructionSet& instructions_;
  std::vector<KernelSpec> specs_;
};

}  // namespace

std::unique_ptr<SearchEngine> make_cpu_engine(unsigned threads) {
  return make_cpu_engine(threads, cpu::supported_instruction_sets().front());
}

std::unique_ptr<SearchEngine> make_cpu_engine(unsigned threads, const cpu::InstructionSet& instructions) {
  return std::make_unique<CpuEngine>(threads, instructions);
}

}  // namespace mersenne
