// Walks a piece class by class, in segments short enough for the plain sieve.
#pragma once

#include <algorithm>

#include "core/search/check/plain_sieve.h"
#include "core/search/work_unit.h"

namespace mersenne {

// Calls visit(first_offset, survives) for each segment; survives[i] is about first_offset + wheel * i.
template <typename Visit>
void for_each_sieved_segment(const Span& span, const Piece& piece, const Visit& visit) {
  constexpr u64 kSegmentPositions = 1 << 18;  // stays in the level 2 cache
  for (u64 lead = 0; lead < std::min<u64>(piece.wheel, piece.count); ++lead) {
    if (!is_searched_class(span.exponent, span.k_first + (piece.offset + lead), piece.wheel,
                           span.last_quarter))
      continue;
    const u64 positions = (piece.count - lead - 1) / piece.wheel + 1;
    for (u64 done = 0; done < positions; done += kSegmentPositions) {
      const u64 first_offset = piece.offset + lead + done * piece.wheel;
      const auto count = static_cast<u32>(std::min(kSegmentPositions, positions - done));
      visit(first_offset,
            plain_sieve(span.exponent, span.k_first + first_offset, piece.wheel, count, piece.sieve_limit));
    }
  }
}

}  // namespace mersenne
