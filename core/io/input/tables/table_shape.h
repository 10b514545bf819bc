// Where a table keeps its exponents: by its header or, if it has none, by its first row.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/io/input/tables/row_reader.h"
#include "core/io/input/text/cells.h"

namespace mersenne {

struct TableShape {
  char separator = kNoSeparator;
  std::vector<TableColumn> columns;  // of the header, if there is one
  size_t exponent_column = 0;
  // These three are as in TableRow.
  bool is_pair = false;
  bool has_other_exponent = false;
  std::optional<ResultLayout> layout;
  // Nothing named the column: it was the only one with a number, and every row must bear that out.
  bool inferred = false;

  size_t width() const { return columns.size(); }
};

// Both speak of the line that `lines` gave last, and throw MalformedRow if it leaves the column in doubt.
// Nothing if the line is no header.
std::optional<TableShape> shape_of_header(std::string_view line, const ColumnChoice& column,
                                          const LineReader& lines);
// Nothing if the line is no row, but a title.
std::optional<TableShape> shape_of_first_row(std::string_view line, const ColumnChoice& column,
                                             const LineReader& lines);

// A line of a list, without the separators and the remark that may surround its number.
std::string_view list_entry(std::string_view line);

}  // namespace mersenne
