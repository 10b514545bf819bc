// The squarings of one method together with its error check, cut into short steps so that the caller can
// watch round-off, save and stop between them.
#pragma once

#include <memory>

#include "core/prove/proof_state.h"
#include "core/squaring/squarer.h"

namespace mersenne {

// Takes up `state`, and moves its trusted point toward the last iteration as checks pass.
class CheckedSequence {
 public:
  virtual ~CheckedSequence() = default;

  // Does about `budget` squarings at most, or a part of a check. False if a check failed, which ends this
  // sequence's use.
  virtual bool advance(u64 budget) = 0;
  virtual u64 iteration() const = 0;
  // Brings the state's latest point up to iteration().
  virtual void capture() = 0;
};

// Both need state.trusted.iteration < last, and keep their first two arguments.
std::unique_ptr<CheckedSequence> make_jacobi_sequence(Squarer& squarer, ProofState& state, u64 last);
std::unique_ptr<CheckedSequence> make_gerbicz_sequence(Squarer& squarer, ProofState& state, u64 last);

}  // namespace mersenne
