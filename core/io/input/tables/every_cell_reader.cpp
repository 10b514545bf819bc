// `--column all`: every cell is an exponent, as in a table of primes printed ten to a line.
#include <algorithm>

#include "core/io/input/tables/table_shape.h"
#include "core/io/input/text/cell_number.h"

namespace mersenne {
namespace {

class EveryCellReader : public RowReader {
 public:
  explicit EveryCellReader(LineReader& lines) : lines_(lines) {}

  const TableRow* next(bool may_wait) override {
    while (next_cell_ == cells_.size()) {
      const std::optional<std::string_view> line = lines_.next(may_wait);
      if (!line && may_wait && row_.line == 0) throw UsageError(lines_.name() + ": it holds no exponents");
      if (!line) return nullptr;
      if (!is_filler(*line) && !is_comment(*line)) cut(*line);
    }
    begin_row(lines_, lines_.number(), cells_[next_cell_++]);
    return &row_;
  }

 private:
  void cut(std::string_view line) {
    std::string_view entries = list_entry(line);
    if (entries.starts_with('[') || entries.starts_with('{')) entries.remove_prefix(1);
    if (entries.ends_with(']') || entries.ends_with('}')) entries.remove_suffix(1);
    const char separator = likely_separator(entries);
    split_cells(entries, separator == kNoSeparator ? kBlankSeparator : separator, cells_);
    std::erase(cells_, std::string_view());
    next_cell_ = 0;
    row_.decimal_mark = separator == ';' ? ',' : '.';

    const bool is_title = row_.line == 0 && !cells_.empty() && !is_digit(cells_.front().front()) &&
                          !looks_like_number(cells_.front());
    if (is_title) {
      lines_.log().notice(lines_.at_line(lines_.number(), quoted_excerpt(line) + " is taken as a title"));
      cells_.clear();
    }
  }

  LineReader& lines_;
  std::vector<std::string_view> cells_;
  size_t next_cell_ = 0;
};

}  // namespace

std::unique_ptr<RowReader> read_every_cell(LineReader& lines) {
  return std::make_unique<EveryCellReader>(lines);
}

}  // namespace mersenne
