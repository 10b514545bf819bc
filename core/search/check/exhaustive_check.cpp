// The check for small units that leaves nothing to chance: the whole search is done again.
#include <fmt/format.h>

#include <set>

#include "core/math/k_range.h"
#include "core/math/modular_power.h"
#include "core/search/check/result_check.h"
#include "core/search/check/segments.h"

namespace mersenne {

std::string compare_with_plain_search(const WorkUnit& unit, const SearchResult& result) {
  std::string failure;
  std::set<std::pair<u32, u64>> unexplained;
  for (const Match& match : result.matches) unexplained.emplace(match.piece, match.offset);
  u64 survivors = 0;
  for (u32 index = 0; index < result.pieces.size(); ++index) {
    const Piece& piece = result.pieces[index];
    const Span& span = unit.spans[piece.span];
    for_each_sieved_segment(span, piece, [&](u64 first_offset, const std::vector<u8>& survives) {
      for (u64 i = 0; i < survives.size(); ++i) {
        if (survives[i] == 0) continue;
        ++survivors;
        const u64 offset = first_offset + i * piece.wheel;
        if (unexplained.erase({index, offset}) != 0) continue;
        const UInt256 q = candidate_at(span.exponent, span.k_first + offset);
        if (power_of_two_modulo(span.exponent, q) == 1) {
          failure = fmt::format("it missed the divisor {} of M{}", q.to_string(), span.exponent);
        }
      }
    });
  }
  if (!failure.empty()) return failure;
  if (survivors != result.tally.tested) {
    return fmt::format("it tested {} candidates, where {} survive the sieve", result.tally.tested, survivors);
  }
  return unexplained.empty() ? "" : "it tested a candidate that the sieve strikes";
}

std::string check_exhaustively(const WorkUnit& unit, const SearchResult& result) {
  const CheckedUnit checked = check_result(unit, result);
  return checked.passed() ? compare_with_plain_search(unit, result) : checked.failure;
}

}  // namespace mersenne
