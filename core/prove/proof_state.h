// How far a run of squarings has come, in plain integers, so that any device can take it up. Checks cost too
// much to run at each save, so it holds two points: the last that passed a check, and a later one that awaits
// its own.
#pragma once

#include <gmpxx.h>

#include <array>
#include <vector>

#include "core/prove/verdict.h"

namespace mersenne {

struct Snapshot {
  u64 iteration = 0;
  mpz_class residue;
};

// The numbers are stored in checkpoints, and the names end theirs.
enum class RunType : u32 { LucasLehmer, Prp, Stage1, Stage1Done, Stage2, Power };
inline constexpr std::array<std::string_view, 6> kRunTypeNames{"ll",  "prp",    "stage1",
                                                               "pm1", "stage2", "power"};

constexpr RunType run_type_of(ProofMethod method) {
  return method == ProofMethod::Prp ? RunType::Prp : RunType::LucasLehmer;
}
constexpr bool is_under_gerbicz(RunType type) {
  return type == RunType::Prp || type == RunType::Stage1 || type == RunType::Power;
}

struct ProofState {
  u64 exponent = 0;
  RunType type = RunType::LucasLehmer;
  std::vector<u64> parameters;  // what sets it apart from other runs of its type, such as a shift or a bound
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
