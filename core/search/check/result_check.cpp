#include "core/search/check/result_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/errors.h"
#include "core/base/stopwatch.h"
#include "core/math/factors.h"
#include "core/math/k_range.h"
#include "core/search/check/expected_tally.h"
#include "core/search/check/pass_check.h"
#include "core/search/check/plain_sieve.h"
#include "core/search/check/residues.h"

namespace mersenne {
namespace {

// Each step throws a Fault with what it found wrong, and may rely on the steps before it.
class ResultCheck {
 public:
  ResultCheck(const WorkUnit& unit, const SearchResult& result)
      : unit_(unit), result_(result), repeated_(find_repeated_spans(unit.asked_spans())) {
    checked_.has_repeats = !repeated_.empty();
  }

  CheckedUnit run() && {
    if (result_.overflowed) throw Fault("its queue of hits overflowed");
    check_tiling();
    for (const Piece& piece : result_.pieces) add_piece(piece);
    check_tally();
    check_matches();
    check_near_misses();
    check_sample();
    check_passes(unit_, result_, checked_);
    return std::move(checked_);
  }

 private:
  static constexpr size_t kUneven = ~size_t{0};

  std::string place(const Piece& piece, u64 offset) const {
    const Span& span = unit_.spans[piece.span];
    return fmt::format("p = {}, k = {}", span.exponent, (span.k_first + offset).to_string());
  }

  static bool lies_in(const Piece& piece, u64 offset) {
    return offset >= piece.offset && offset - piece.offset < piece.count;
  }

  void check_tiling() const {
    u32 span = 0;
    u64 offset = 0;
    for (const Piece& piece : result_.pieces) {
      if (span == unit_.spans.size() || piece.span != span || piece.offset != offset || piece.count == 0 ||
          piece.count > unit_.spans[span].count - offset) {
        throw Fault("the ranges searched are not those asked for");
      }
      offset += piece.count;
      if (offset == unit_.spans[span].count) {
        ++span;
        offset = 0;
      }
    }
    if (span != unit_.spans.size()) throw Fault("the ranges searched stop short of those asked for");
  }

  void add_piece(const Piece& piece) {
    const Span& span = unit_.spans[piece.span];
    const UInt256 first_q = candidate_at(span.exponent, span.k_first + piece.offset);
    const UInt256 last_q = candidate_at(span.exponent, span.k_first + (piece.offset + piece.count - 1));
    if (piece.kernel == nullptr || !piece.kernel->reaches(first_q.bit_width()) ||
        !piece.kernel->reaches(last_q.bit_width())) {
      throw Fault("a kernel ran outside its range, from " + place(piece, piece.offset));
    }
    if (first_q <= piece.sieve_limit || !is_valid_wheel(piece.wheel, span.exponent) ||
        (span.last_quarter && piece.wheel < 12)) {
      throw Fault("the sieve could strike a factor, from " + place(piece, piece.offset));
    }
    const Tally tally = expected_tally(span, piece);
    tally_.positions += tally.positions;
    tally_.offset_sum += tally.offset_sum;
    // Known divisors come again and again.
    const bool repeated =
        piece.span >= unit_.asked_spans().size() || (checked_.has_repeats && repeated_[piece.span]);
    const Expectation survivors = repeated ? Expectation{0, static_cast<double>(tally.positions)}
                                           : expected_survivors(span, piece, tally.positions);
    survivors_ += survivors;
    const bool even = !repeated && has_even_residues(span, piece, unit_.match_bits);
    count_of_piece_.push_back(even ? count_for(piece.kernel) : kUneven);
    if (even) even_survivors_[count_of_piece_.back()] += survivors;
  }

  size_t count_for(const KernelSpec* kernel) {
    std::vector<NearMissCount>& counts = checked_.near_misses;
    for (size_t i = 0; i < counts.size(); ++i) {
      if (counts[i].kernel == kernel) return i;
    }
    counts.push_back({kernel});
    even_survivors_.emplace_back();
    even_hits_.emplace_back();
    return counts.size() - 1;
  }

  void check_tally() const {
    const Tally& tally = result_.tally;
    if (tally.positions != tally_.positions) {
      throw Fault(fmt::format("its segments cover {} candidates, not {}", tally.positions, tally_.positions));
    }
    if (tally.offset_sum != tally_.offset_sum) throw Fault("a segment ran in another's place");
    if (tally.tested > tally.positions || !is_plausible(tally.tested, survivors_)) {
      throw Fault(fmt::format("{} candidates survived the sieve, where {:.0f} to {:.0f} should", tally.tested,
                              survivors_.least, survivors_.most));
    }
  }

  void check_matches() {
    std::vector<Match> matches = result_.matches;
    const auto position = [](const Match& match) { return std::pair(match.piece, match.offset); };
    std::sort(matches.begin(), matches.end(),
              [&](const Match& a, const Match& b) { return position(a) < position(b); });
    for (size_t i = 0; i < matches.size(); ++i) {
      const Match& match = matches[i];
      if (match.piece >= result_.pieces.size() || !lies_in(result_.pieces[match.piece], match.offset)) {
        throw Fault("it reported a candidate outside the ranges asked for");
      }
      if (i > 0 && position(matches[i - 1]) == position(match)) {
        throw Fault(fmt::format("it reported {} twice", place(result_.pieces[match.piece], match.offset)));
      }
      recompute(match);
    }
    checked_.recomputed = matches.size();
    const u64 tested = result_.tally.tested;
    if (matches.size() > tested || (unit_.match_bits == 0 && matches.size() != tested)) {
      throw Fault(fmt::format("it reported {} candidates, having tested {}", matches.size(), tested));
    }
  }

  void recompute(const Match& match) {
    const Piece& piece = result_.pieces[match.piece];
    const Span& span = unit_.spans[piece.span];
    const UInt256 q = candidate_at(span.exponent, span.k_first + match.offset);
    const bool hit = confirm_match(*piece.kernel, span.exponent, span.k_first + match.offset,
                                   match.residue_word, unit_.match_bits);
    const size_t count = count_of_piece_[match.piece];
    if (hit) {
      if (count != kUneven) ++even_hits_[count];
      if (divisor_is_factor(span.exponent, q)) checked_.factors.push_back({piece.span, match.offset});
      return;
    }
    if (has_small_factor(q, piece.sieve_limit)) {
      throw Fault(
          fmt::format("its sieve spared a multiple of a sieve prime, at {}", place(piece, match.offset)));
    }
    if (count == kUneven) return;
    ++checked_.near_misses[count].seen;
    checked_.mark_near_miss(span.exponent, q);
  }

  void check_near_misses() {
    const auto tested = static_cast<double>(result_.tally.tested);
    for (size_t i = 0; i < even_survivors_.size(); ++i) {
      // These pieces hold what was tested, less what the other pieces can hold.
      const Expectation& own = even_survivors_[i];
      const double least = std::max(own.least, tested - (survivors_.most - own.most));
      const double most = std::min(own.most, tested - (survivors_.least - own.least));
      NearMissCount& count = checked_.near_misses[i];
      // The two cross when `tested` has strayed by chance. A hit is no near miss.
      count.expected = expected_near_misses(
          {std::max(0.0, std::min(least, most) - even_hits_[i]), std::max(least, most)}, unit_.match_bits);
      if (!is_plausible(count.seen, count.expected)) throw Fault(describe(count));
    }
  }

  void check_sample() {
    if (!unit_.sample_seed || result_.pieces.empty()) return;
    if (!result_.sample || result_.sample->piece >= result_.pieces.size()) {
      throw Fault("it gave no sample of its sieve");
    }
    const SieveSample& sample = *result_.sample;
    const Piece& piece = result_.pieces[sample.piece];
    if (sample.count == 0 && sample.survivors == 0 && piece.count < piece.wheel) return;
    const Span& span = unit_.spans[piece.span];
    const UInt256 k = span.k_first + sample.first_offset;
    if (sample.count == 0 || !lies_in(piece, sample.first_offset) ||
        !lies_in(piece, sample.first_offset + u64{piece.wheel} * (sample.count - 1)) ||
        !is_searched_class(span.exponent, k, piece.wheel, span.last_quarter)) {
      throw Fault("its sample of the sieve is no segment of the unit");
    }
    const Stopwatch stopwatch;
    const std::vector<u8> survives =
        plain_sieve(span.exponent, k, piece.wheel, sample.count, piece.sieve_limit);
    const auto survivors = std::count(survives.begin(), survives.end(), 1);
    checked_.sample_seconds = stopwatch.seconds();
    if (survivors != sample.survivors) {
      throw Fault(fmt::format("its sieve left {} candidates, not {}, in the segment from {}",
                              sample.survivors, survivors, place(piece, sample.first_offset)));
    }
  }

  const WorkUnit& unit_;
  const SearchResult& result_;
  const std::vector<bool> repeated_;
  CheckedUnit checked_;
  Tally tally_;
  Expectation survivors_;
  std::vector<Expectation> even_survivors_;  // beside checked_.near_misses
  std::vector<double> even_hits_;            // likewise
  std::vector<size_t> count_of_piece_;       // an index into those, or kUneven
};

}  // namespace

std::string describe(const NearMissCount& count) {
  return fmt::format("kernel {} gave {} near misses, where {:.0f} to {:.0f} are expected", count.kernel->name,
                     count.seen, count.expected.least, count.expected.most);
}

CheckedUnit check_result(const WorkUnit& unit, const SearchResult& result) {
  try {
    return ResultCheck(unit, result).run();
  } catch (const MissedKnownDivisor& fault) {
    return {.failure = fault.what(), .doubts_earlier_units = true};
  } catch (const Fault& fault) {
    return {.failure = fault.what()};
  }
}

}  // namespace mersenne
