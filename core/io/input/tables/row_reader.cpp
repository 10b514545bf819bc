#include "core/io/input/tables/row_reader.h"

#include <algorithm>

#include "core/io/input/text/cell_number.h"
#include "core/io/input/text/cells.h"
#include "core/io/input/text/typed_number.h"

namespace mersenne {

bool is_exponent_key(std::string_view key) {
  constexpr std::string_view kKeys[] = {
      "exponent", "p", "exponents", "exponentp", "pexponent", "mersenneexponent", "primeexponent"};
  return std::ranges::count(kKeys, key) > 0;
}

ColumnChoice::ColumnChoice(std::string_view text, bool wants_results) : for_results(wants_results) {
  if (folded(text) == "all") {
    all = true;
  } else if (!text.empty() && std::ranges::all_of(text, is_digit)) {
    index = parse_u64(text, "--column", 1, kLongestLineBytes) - 1;
  } else {
    name = trimmed(text);
  }
}

bool ColumnChoice::matches(std::string_view column_name) const {
  const std::string key = folded(column_name);
  if (name.empty()) return is_exponent_key(key);
  return key.empty() ? column_name == name : key == folded(name);
}

void RowReader::begin_row(const LineReader& lines, u64 line, std::string_view exponent_cell) {
  const auto [exponent, flaw] = exponent_in(exponent_cell, row_.decimal_mark);
  if (flaw != NumberFlaw::None) {
    lines.refuse(line,
                 exponent_cell.empty() ? "the row has no exponent" : describe_flaw(exponent_cell, flaw));
  }
  row_.line = line;
  row_.exponent = exponent;
}

}  // namespace mersenne
