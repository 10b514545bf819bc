// Measurements as text: a table for people, JSON for scripts.
#pragma once

#include <string>
#include <vector>

#include "core/tools/bench/measure.h"

namespace mersenne::bench {

struct Setting {
  std::string program_version;
  std::vector<std::string> devices;
  unsigned threads = 0;
  std::string kernel;
};

struct Figure {
  std::string workload;
  bool full_size = true;
  Measurement measurement;
};

// The columns have fixed widths, so each row can be printed as soon as it is measured.
std::string table_heading(const Setting& setting);
std::string table_row(const Figure& figure);

// One document, with a line for each figure.
std::string json_document(const Setting& setting, const std::vector<Figure>& figures);

}  // namespace mersenne::bench
