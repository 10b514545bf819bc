// The pipeline's token: consecutive questions on the way in, their rows on the way out.
#pragma once

#include <vector>

#include "core/io/row.h"
#include "core/search/pipeline/exponent_search.h"

namespace mersenne {

struct Batch {
  u64 sequence = 0;
  // One for each question, whose range is the asked one. NoFactor stands for "not answered yet".
  std::vector<Row> asked;
  std::vector<ExponentSearch> searches;  // one for each question that has a prime exponent, in order
  std::vector<Row> rows;

  double cost_left = 0;  // not yet shown as progress
  bool needed_search = false;
  bool sound = true;  // false once a stage has not finished with it
};

}  // namespace mersenne
