// The rows of a list or a table of known shape. A row that could be misread is refused.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/io/input/tables/table_shape.h"
#include "core/io/input/text/cell_number.h"

namespace mersenne {
namespace {

class TableReader : public RowReader {
 public:
  TableReader(LineReader& lines, ColumnChoice column, TableShape shape)
      : lines_(lines), column_(std::move(column)) {
    adopt(std::move(shape));
  }

  const TableRow* next(bool may_wait) override {
    while (const std::optional<std::string_view> line = lines_.next(may_wait)) {
      const bool begins_with_digit = !line->empty() && is_digit(line->front());
      if (!begins_with_digit && passes_over(*line)) continue;
      if (shape_.separator == kNoSeparator) {
        read_list_entry(*line);
      } else {
        read_row(*line);
      }
      return &row_;
    }
    return nullptr;
  }

 private:
  void adopt(TableShape shape) {
    shape_ = std::move(shape);
    row_ = {.columns = shape_.columns,
            .exponent_column = shape_.exponent_column,
            .header = row_.header + 1,
            .decimal_mark = shape_.separator == ';' ? ',' : '.',
            .is_pair = shape_.is_pair,
            .has_other_exponent = shape_.has_other_exponent,
            .layout = shape_.layout};
  }

  bool passes_over(std::string_view line) {
    if (is_filler(line)) return true;
    split_cells(shape_.separator == kNoSeparator ? list_entry(line) : line, shape_.separator, cells_);
    const size_t column = shape_.exponent_column;
    const bool has_number = column < cells_.size() && looks_like_number(cells_[column]);
    if (is_comment(line)) {
      if (has_number && cells_.size() == shape_.width())
        tell_once(line, "a comment, like every row that begins so");
      return true;
    }
    if (is_total(cells_.front())) {
      lines_.log().notice(lines_.at_line(lines_.number(), quoted_excerpt(line) + " is taken as a total"));
      return true;
    }
    return !has_number && take_later_header(line);
  }

  static bool is_total(std::string_view label) {
    const std::string word = folded(label);
    return word == "total" || word == "totals" || word == "subtotal" || word == "grandtotal" || word == "sum";
  }

  void tell_once(std::string_view line, std::string_view taken_as) {
    if (std::exchange(told_, true)) return;
    lines_.log().notice(
        lines_.at_line(lines_.number(), fmt::format("{} is taken as {}", quoted_excerpt(line), taken_as)));
  }

  // Files joined by `cat` repeat their headers.
  bool take_later_header(std::string_view line) {
    std::optional<TableShape> header = shape_of_header(line, column_, lines_);
    if (!header || (header->separator == kBlankSeparator && shape_.separator != kBlankSeparator))
      return false;
    if (shape_.width() == 0 && !column_.for_results) {
      lines_.refuse(lines_.number(),
                    "a header below numbers: remove those, or give them a header of their own");
    }
    adopt(std::move(*header));
    return true;
  }

  void read_list_entry(std::string_view line) {
    if (std::ranges::all_of(line, [](char byte) { return is_digit(byte); })) {
      return begin_row(lines_, lines_.number(), line);
    }
    const std::string_view entry = list_entry(line);
    split_cells(entry, kNoSeparator, cells_);
    begin_row(lines_, lines_.number(), cells_.front());

    // 127,521,607 may be three numbers, unless quotes, a header or a number like 138,000,001 says otherwise.
    const size_t commas = std::ranges::count(entry, ',');
    const bool spaced =
        entry.find(' ', 2) != std::string_view::npos || (is_digit(entry[0]) && entry.find(' ') == 1);
    if ((commas == 0 && !spaced) || entry.starts_with('"')) return;
    groups_digits_ = groups_digits_ || is_surely_grouped(entry);
    const bool ends_in_zero_fraction =
        commas == 1 && entry.find_first_not_of('0', entry.find(',') + 1) == std::string_view::npos;
    if (groups_digits_ || ends_in_zero_fraction || (shape_.width() == 1 && commas != 1)) return;
    lines_.refuse(
        lines_.number(),
        quoted_excerpt(entry) + " may be one number or several: write digits alone, or use --column all");
  }

  void read_row(std::string_view line) {
    const u64 number = lines_.number();
    if (shape_.separator == kBlankSeparator) line = without_remark(line);
    if (!split_cells(line, shape_.separator, cells_)) join_quoted_lines(line, number);
    refuse_shifted_cells(number);
    begin_row(lines_, number,
              shape_.exponent_column < cells_.size() ? cells_[shape_.exponent_column] : std::string_view());
    if (!shape_.layout && !column_.for_results) return;
    cells_.back() = without_remark(cells_.back());
    row_.cells = cells_;
  }

  // A quoted note may hold line ends. A stray quote must not swallow the rows below it.
  void join_quoted_lines(std::string_view first_line, u64 number) {
    joined_ = first_line;
    for (bool closed = false; !closed;) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line || joined_.size() > kLongestLineBytes) lines_.refuse(number, "a quote is never closed");
      joined_.append("\n").append(*line);
      reopened_.assign("\"").append(*line);
      closed = split_cells(reopened_, shape_.separator, cells_);
      const bool closes_in_mid_cell =
          cells_.front().data() == reopened_.data() && (closed || cells_.size() > 1);
      if (closes_in_mid_cell) lines_.refuse(number, "a quote is never closed");
    }
    split_cells(joined_, shape_.separator, cells_);
  }

  // A separator inside an unquoted cell, as in 138,000,001, moves all that follows it.
  void refuse_shifted_cells(u64 number) {
    if (shape_.inferred && std::ranges::count_if(cells_, looks_like_number) > 1) {
      lines_.refuse(number, "several number columns and no header: name one with --column N");
    }
    if (shape_.width() == 0 || cells_.size() == shape_.width()) return;
    const size_t column = shape_.exponent_column;
    bool shifted = shape_.separator == kBlankSeparator && column > 0;
    if (cells_.size() > shape_.width()) {
      const auto extra = std::span(cells_).subspan(shape_.width());
      const std::string_view next = cells_[column + 1];
      const bool next_is_group = cells_[column].size() <= 4 && next.size() >= 3 && is_digit(next[0]);
      const auto moves = [&](std::string_view cell) {
        return !cell.empty() && (column > 0 || shape_.layout || looks_like_number(cell));
      };
      shifted = next_is_group || std::ranges::any_of(extra, moves);
    }
    if (shifted) {
      lines_.refuse(number,
                    fmt::format("{} cells under a header of {}; put quotes around a cell that holds the "
                                "separator",
                                cells_.size(), shape_.width()));
    }
  }

  LineReader& lines_;
  ColumnChoice column_;
  TableShape shape_;
  std::vector<std::string_view> cells_;
  std::string joined_;
  std::string reopened_;
  bool groups_digits_ = false;
  bool told_ = false;
};

}  // namespace

std::unique_ptr<RowReader> read_table(LineReader& lines, const ColumnChoice& column, TableShape shape) {
  return std::make_unique<TableReader>(lines, column, std::move(shape));
}

}  // namespace mersenne
