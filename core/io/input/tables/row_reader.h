// Lists, tables and JSON objects, as rows of named cells. Only the exponent has a meaning here; what the
// other cells claim is for core/io/input/results to say.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/input/bytes/line_reader.h"
#include "core/io/result_layout.h"

namespace mersenne {

// A name in a header, or a key of a JSON object.
struct TableColumn {
  std::string name;
  std::string key;  // the name, folded
  // The cell of a JSON array or object has a line for each value inside it, at any depth.
  enum class Nesting { None, Array, Object } nesting = Nesting::None;
  std::vector<std::string> inner_keys;  // one for each of those lines, folded; empty in an array
};

// Its views last until the next row.
struct TableRow {
  u64 line = 0;
  u64 exponent = 0;  // where results are wanted, 0 for a JSON object that has none
  // A row may have more cells than columns, or fewer. With no header there are no columns, and a list has no
  // cells.
  std::span<const TableColumn> columns;
  std::span<const std::string_view> cells;
  size_t exponent_column = 0;
  u64 header = 0;  // counts up whenever the columns change
  char decimal_mark = '.';
  bool is_json = false;
  // With no header, and where results are wanted: the first row has a number after its exponent.
  bool is_pair = false;
  // --column chose another than the column `exponent`, of which a status in the row would speak.
  bool has_other_exponent = false;
  std::optional<ResultLayout> layout;  // if a table's header is that of one
};

// The value of `--column`. With none of these, the header decides.
struct ColumnChoice {
  explicit ColumnChoice(std::string_view text, bool wants_results = false);

  // Whether a column of this name is the one asked for by name or, if none is, has a usual name.
  bool matches(std::string_view column_name) const;

  bool for_results;  // not only the exponents are wanted
  bool all = false;
  std::optional<size_t> index;  // from 0
  std::string name;
};

bool is_exponent_key(std::string_view key);

class RowReader {
 public:
  virtual ~RowReader() = default;

  // Null at the end, or if it may not wait and would have to. Throws MalformedRow.
  virtual const TableRow* next(bool may_wait) = 0;
  // Before the first row: what the top of the file says of them all.
  const TableRow& heading() const { return row_; }

 protected:
  // Throws MalformedRow if the cell holds no exponent.
  void begin_row(const LineReader& lines, u64 line, std::string_view exponent_cell);

  TableRow row_;
};

// How well a line shows that its file is a program's log, and no table. A title might pass for a weak sign.
enum class LogSign { None, Weak, Sure };
using LogTest = std::function<LogSign(std::string_view line)>;

// Reads the top of the file, and picks one of the readers below. They use `lines` as long as they live.
// Given a `log_test`, it answers null for a log, which may have lines of JSON, and leaves its lines unread.
std::unique_ptr<RowReader> open_rows(LineReader& lines, const ColumnChoice& column,
                                     const LogTest& log_test = {});

struct TableShape;
std::unique_ptr<RowReader> read_table(LineReader& lines, const ColumnChoice& column, TableShape shape);
std::unique_ptr<RowReader> read_json_lines(LineReader& lines, const ColumnChoice& column);
// Objects with any line breaks, in an array or not. Bad syntax ends the file.
std::unique_ptr<RowReader> read_json_objects(LineReader& lines, const ColumnChoice& column);
std::unique_ptr<RowReader> read_every_cell(LineReader& lines);

}  // namespace mersenne
