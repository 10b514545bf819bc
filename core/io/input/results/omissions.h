// A count of what a file holds besides its claims, so that nothing is dropped in silence.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/base/integers.h"

namespace mersenne {

enum class Omission {
  Chatter,  // a line that its program is known to write, and that holds no result
  UnknownLine,
  OtherNumber,
  Curves,
  PPlus1,
  OtherWork,
  Certificate,
  CofactorVerdict,
  UnfinishedLevel,
  DepthBesideFactor,
  PlannedBounds,
  DoubtedVerdict,
  CompositeExponent,
  NoClaim,
};

struct Omissions {
  u64& operator[](Omission kind) { return counts[static_cast<size_t>(kind)]; }
  u64 operator[](Omission kind) const { return counts[static_cast<size_t>(kind)]; }

  std::array<u64, static_cast<size_t>(Omission::NoClaim) + 1> counts{};
  std::vector<std::string> unused_columns;  // that hold something; their names, as a message gives them
};

// For the end of a summary: `; passed over 2 results of ECM; unused columns: "note"`. It may be empty.
std::string describe(const Omissions& omissions);

}  // namespace mersenne
