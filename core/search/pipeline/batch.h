// The pipeline's token: consecutive questions on the way in, their rows on the way out.
#pragma once

#include <memory>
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
  std::vector<u32> row_ends;  // where the rows of each question end

  // Lives until the rows are written. Until then, a factor that a device missed can still be put into them.
  std::shared_ptr<const void> unwritten_rows = std::make_shared<char>();
  double cost_left = 0;  // not yet shown as progress
  bool needed_search = false;
  bool sound = true;  // false once a stage has not finished with it
};

}  // namespace mersenne
