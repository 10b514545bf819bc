// A sequence whose squarer checks every product (core/squaring/exact_check.h). Any point of it can be trusted
// as soon as it is read, so its state has no unchecked point, and a stop loses nothing.
//
// The squarer's check begins and ends at its words. So a number that goes to the device is read back, and one
// that comes from it is read twice.
#pragma once

#include "core/jobs/checked_sequence.h"
#include "core/jobs/run_state.h"
#include "core/squaring/squarer.h"

namespace mersenne {

class ExactSequence : public CheckedSequence {
 public:
  bool advance(u64 budget) final;
  u64 iteration() const final { return iteration_; }
  [[nodiscard]] bool capture() final;

 protected:
  // It keeps the squarer and the state.
  ExactSequence(Squarer& squarer, RunState& state, u64 last);

  // Does about `budget` squarings at most, and moves iteration_ on.
  virtual void work(u64 budget) = 0;
  // As the state holds it.
  virtual mpz_class read_residue() = 0;
  // Wiped memory agrees with wiped sums.
  virtual bool looks_wiped(const mpz_class& residue) const = 0;

  // The sequence fails unless these are equal.
  void expect_read_back(const mpz_class& read, const mpz_class& written) { is_intact_ &= read == written; }

  const RunState& state() const { return state_; }

  Squarer& squarer_;
  const u64 last_;
  u64 iteration_;

 private:
  RunState& state_;
  bool is_intact_ = true;
  u64 work_since_capture_ = 0;
};

}  // namespace mersenne
