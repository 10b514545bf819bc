#include "core/tools/report/coverage.h"

#include <algorithm>

#include "core/ledger/standing.h"
#include "core/math/number_engine.h"

namespace mersenne {
namespace {

// The question is sorted in chunks, so that each takes one pass through the ledger whatever its order.
constexpr std::size_t kChunkExponents = std::size_t{1} << 22;

std::vector<u64> next_sorted_chunk(ExponentSource& source) {
  std::vector<u64> chunk;
  std::vector<InputExponent> batch(4096);
  while (chunk.size() < kChunkExponents) {
    const std::size_t count = source.read(batch);
    if (count == 0) break;
    for (const InputExponent& input : std::span(batch).first(count)) chunk.push_back(input.exponent);
  }
  if (!std::is_sorted(chunk.begin(), chunk.end())) std::sort(chunk.begin(), chunk.end());
  chunk.erase(std::unique(chunk.begin(), chunk.end()), chunk.end());
  return chunk;
}

class CoverageCounter {
 public:
  CoverageCounter(const CoverageQuestion& question, const GapVisitor& on_gap)
      : question_(question), on_gap_(on_gap) {}

  void add(const LedgerEntry& entry) {
    KRange needed = question_.depth.range_for(entry.exponent);
    const KRange asked = needed;
    if (question_.skip_known) {
      if (const Standing standing = standing_of(entry); standing.is_eliminated())
        return add_eliminated(standing);
      needed = above_claims(entry, needed);
    }
    const bool leans_on_import = needed != asked && !entry.searched.covers(asked);
    const auto factor = std::lower_bound(entry.factor_ks.begin(), entry.factor_ks.end(), needed.first);
    const bool factored = factor != entry.factor_ks.end() && *factor <= needed.last;
    if (factored && !question_.all_factors) needed.last = *factor - 1;
    if (entry.prime_by_search()) needed.last = 0;
    if (entry.exponent <= kCandidateBits) {  // no factor is more than half of 2^p - 1
      needed.last = std::min(needed.last, last_k_below(entry.exponent, entry.exponent - 1));
    }

    const double needed_k = needed.size().to_double();
    coverage.needed_k += needed_k;
    if (entry.searched.covers(needed)) {
      ++coverage.finished;
      coverage.factored += factored ? 1 : 0;
      coverage.on_a_files_word += leans_on_import ? 1 : 0;
      return;
    }
    const std::vector<KRange> gaps = entry.searched.gaps_in(needed);
    const double half_done_k = entry.begun.k_done(entry.exponent, needed);
    coverage.uncovered_k -= half_done_k;
    ++(gaps.front() == needed && !factored && half_done_k == 0 ? coverage.untouched : coverage.begun);
    for (const KRange& gap : gaps) {
      coverage.uncovered_k += gap.size().to_double();
      on_gap_(entry.exponent, gap,
              half_done_k == 0 ? 1 : 1 - entry.begun.k_done(entry.exponent, gap) / gap.size().to_double());
    }
  }

  void add_eliminated(const Standing& fallen) {
    ++coverage.finished;
    coverage.factored += fallen.factor != 0 ? 1 : 0;
    coverage.on_a_files_word += fallen.is_unverified() ? 1 : 0;
  }

  void add_unrecorded(u64 exponent) {
    throw_if_stopped(question_.stop);
    if (is_prime(exponent)) {
      add({.exponent = exponent});
    } else {
      ++coverage.finished;
    }
  }

  void add_chunk(LedgerReader& ledger, const std::vector<u64>& chunk) {
    auto asked = chunk.begin();
    const auto match = [&](const LedgerEntry& entry) {
      for (; asked != chunk.end() && *asked <= entry.exponent; ++asked) {
        *asked == entry.exponent ? add(entry) : add_unrecorded(*asked);
      }
    };
    ledger.read_each(match, chunk.front(), chunk.back());
    for (; asked != chunk.end(); ++asked) add_unrecorded(*asked);
  }

  Coverage coverage;

 private:
  const CoverageQuestion& question_;
  const GapVisitor& on_gap_;
};

}  // namespace

Coverage find_coverage(LedgerReader& ledger, const CoverageQuestion& question, const GapVisitor& on_gap) {
  CoverageCounter counter(question, on_gap);
  if (question.exponents == nullptr) {
    ledger.read_each([&](const LedgerEntry& entry) { counter.add(entry); });
    return counter.coverage;
  }
  while (true) {
    const std::vector<u64> chunk = next_sorted_chunk(*question.exponents);
    if (chunk.empty()) return counter.coverage;
    counter.add_chunk(ledger, chunk);
  }
}

}  // namespace mersenne
