// What both methods of stage 2 share. The state's residue is the product so far, and its iteration the bound
// up to which that covers every prime. No identity vouches for the product itself.
#pragma once

#include "core/jobs/checked_sequence.h"
#include "core/jobs/run_state.h"
#include "core/squaring/squarer.h"

namespace mersenne {

class Stage2Sequence : public CheckedSequence {
 public:
  enum Register : unsigned { kProduct, kBase, kPower, kRise, kScratch, kCheck, kRoot, kRegisters };
  enum Operand : unsigned { kBaseOperand, kRiseOperand, kOperands };

  u64 iteration() const override { return iteration_; }
  u64 work_done() const override { return work_; }

  // A check vouches for the table and the giant step, which a resumed run makes anew. So it could not see an
  // error before a save, and only what has passed one is saved.
  void capture() override {}

 protected:
  // The base is y = x^D, which covers the primes of the giant step D too.
  Stage2Sequence(Squarer& squarer, RunState& state, u64 last, const mpz_class& x, u32 giant_step);

  bool is_finished() const { return state_.trusted.iteration == last_; }
  void power_into(unsigned target, const mpz_class& exponent);  // of the base
  // After a check has passed. False if the product cannot be right.
  bool trust_product(bool is_last);

  Squarer& squarer_;
  RunState& state_;
  const u64 last_;
  u64 iteration_;
  u64 work_ = 0;
  u64 work_at_check_ = 0;
};

}  // namespace mersenne
