// One line of worktodo.txt.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/prove/proof_request.h"

namespace mersenne::gimps {

enum class WorkType { Factor, Test, DoubleCheck, Prp };

struct Assignment {
  WorkType type = WorkType::Factor;
  std::string aid;  // 32 hex digits, or empty
  u64 exponent = 0;
  unsigned low_bits = 0;  // Factor: 2^low_bits <= q < 2^high_bits
  unsigned high_bits = 0;
  unsigned residue_type = 0;             // Prp: 1 or 5
  std::vector<mpz_class> known_factors;  // Prp

  // Lines with one key ask for the same work, however they are spelled, and get one result.
  std::string key() const;
  ProofRequest proof_request() const;
};

// Both are empty for a blank line, a comment or a heading.
struct ParsedLine {
  std::optional<Assignment> assignment;
  std::string problem;        // why it cannot be run
  std::string_view low_bits;  // where in the line a finished level is noted
};

ParsedLine parse_work_line(std::string_view line);

}  // namespace mersenne::gimps
