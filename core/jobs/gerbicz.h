// Raises to a power, left to right, under Gerbicz's check as Li extended it. A chain starts at the trusted
// residue x0 and runs for m blocks of L bits, with x1 ... xm at their ends. A block with the bits c takes x
// to x^(2^L) b^c. So for d = x0 * ... * x(m-1), right arithmetic gives
//
//   d * xm = x0 * d^(2^L) * b^(sum of c),
//
// and an error anywhere breaks that. Each chain picks its own L, so the last ends on the last iteration.
#pragma once

#include <memory>

#include "core/jobs/checked_sequence.h"
#include "core/jobs/run_state.h"
#include "core/squaring/squarer.h"

namespace mersenne {

inline constexpr unsigned kGerbiczRegisters = 4;

// Iterations whose residues are wanted on the way. One that an error spoiled comes again.
class Waypoints {
 public:
  virtual ~Waypoints() = default;
  virtual u64 next_after(u64 iteration) const = 0;
  virtual void keep(u64 iteration, const mpz_class& residue) = 0;
};

// With no bits, it only squares. Iteration i takes bit last - i.
struct Powering {
  mpz_class bits;
  mpz_class base = 3;
  Waypoints* waypoints = nullptr;
};

// It keeps all its arguments.
std::unique_ptr<CheckedSequence> make_gerbicz_sequence(Squarer& squarer, RunState& state, u64 last,
                                                       const Powering& powering);

// Takes the register through the `count` bits of the number below bit `end`, with the base in an operand.
void raise_by_operand(Squarer& squarer, unsigned target, unsigned operand, const mpz_class& bits, u64 end,
                      u64 count);

}  // namespace mersenne
