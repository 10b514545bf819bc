#include "core/jobs/exact_sequence.h"

namespace mersenne {

ExactSequence::ExactSequence(Squarer& squarer, RunState& state, u64 last)
    : squarer_(squarer), last_(last), iteration_(state.trusted.iteration), state_(state) {}

bool ExactSequence::advance(u64 budget) {
  // The most that an error costs between two saves. Two reads take as long as some 500 squarings of a fast
  // GPU.
  constexpr u64 kWorkBetweenCaptures = 100'000;
  if (!is_intact_) return false;
  const u64 before = work_done();
  work(budget);
  work_since_capture_ += work_done() - before;
  return (iteration_ < last_ && work_since_capture_ < kWorkBetweenCaptures) || capture();
}

bool ExactSequence::capture() {
  if (iteration_ == state_.trusted.iteration) return true;
  mpz_class residue = read_residue();
  const bool reads_the_same = read_residue() == residue;
  if (!squarer_.take_exact_check() || !is_intact_ || !reads_the_same || looks_wiped(residue)) return false;
  state_.trusted = {iteration_, std::move(residue)};
  work_since_capture_ = 0;
  return true;
}

}  // namespace mersenne
