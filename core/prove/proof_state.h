// How far a test has come, in plain integers, so that any device can take it up. Checks cost too much to run
// at each save, so it holds two points: the last that passed a check, and a later one that awaits its own.
#pragma once

#include <gmpxx.h>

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
  // PRP only: the product of the residues at trusted.iteration + j * block, below latest.iteration.
  mpz_class product;
  u32 block = 0;
  u32 check_errors = 0;
  u32 roundoff_errors = 0;

  bool has_latest() const { return latest.iteration > trusted.iteration; }
  const Snapshot& furthest() const { return has_latest() ? latest : trusted; }
  void forget_latest() {
    latest = {};
    product = 0;
    block = 0;
  }
};

}  // namespace mersenne
