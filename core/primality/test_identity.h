// Whose work a saved test is. No run of squarings may give two results that pass for independent, and no job
// may cost another its work, so each test has checkpoints of its own. The parameters in them say whose they
// are.
#pragma once

#include "core/jobs/checked_run.h"
#include "core/primality/test_request.h"

namespace mersenne {

struct TestIdentity {
  u64 shift = 0;  // the first, which a test keeps. It tells no two apart.
  u64 assignment = 0;
  bool double_check = false;
  bool of_cofactor = false;
  u64 proof_folder = 0;  // stands for where it keeps the residues for its proof; 0 if it keeps none

  static TestIdentity of(const RunState& saved);
  std::vector<u64> parameters() const;

  SavedUse use_of(const RunState& saved) const;
};

}  // namespace mersenne
