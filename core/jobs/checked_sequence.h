// The squarings of one method together with its error check, cut into short steps so that the caller can
// watch round-off, save and stop between them.
#pragma once

#include "core/base/integers.h"

namespace mersenne {

// Takes up a RunState, and moves its trusted point toward the last iteration as checks pass.
class CheckedSequence {
 public:
  virtual ~CheckedSequence() = default;

  // Does about `budget` squarings at most, or a part of a check. False if a check failed, which ends this
  // sequence's use.
  virtual bool advance(u64 budget) = 0;
  virtual u64 iteration() const = 0;
  // In squarings, from any start. It differs where an iteration is no squaring.
  virtual u64 work_done() const { return iteration(); }

  // Brings the state's furthest point up to iteration(). False if a check failed.
  [[nodiscard]] virtual bool capture() = 0;
};

}  // namespace mersenne
