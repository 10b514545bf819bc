// How far a test has come, in plain integers, so that any device can take it up. Checks cost too much to run
// at each save, so it holds two points: the last that passed a check, and a later one that awaits its own.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "core/prove/verdict.h"

namespace mersenne {

struct Snapshot {
  u64 iteration = 0;
  mpz_class residue;
};

struct ProofState {
  u64 exponent = 0;
  ProofMethod method = ProofMethod::LucasLehmer;
  Snapshot trusted;
  Snapshot latest;  // meaningless unless has_latest()
  // What the method's check needs to go on from `latest`. Its meaning is the method's own.
  std::vector<mpz_class> check_residues;
  u32 check_parameter = 0;

  u32 check_errors = 0;
  u32 roundoff_errors = 0;

  bool has_latest() const { return latest.iteration > trusted.iteration; }
  const Snapshot& furthest() const { return has_latest() ? latest : trusted; }
  void forget_latest() {
    latest = {};
    check_residues.clear();
    check_parameter = 0;
  }
};

}  // namespace mersenne
