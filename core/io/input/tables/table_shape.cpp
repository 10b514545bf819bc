#include "core/io/input/tables/table_shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/io/input/text/cell_number.h"

namespace mersenne {
namespace {

using CellList = std::vector<std::string_view>;

std::optional<ResultLayout> layout_of(const TableShape& shape) {
  const auto has = [&](std::string_view key) {
    return std::ranges::count(shape.columns, key, &TableColumn::key) > 0;
  };
  const bool has_factor = has("factor") || has("divisor");
  if (has("passedalltests")) return has_factor ? ResultLayout::Legacy : ResultLayout::LegacyWithoutDivisor;
  if (has("status") && (has_factor || has("res64"))) return ResultLayout::Csv;
  return std::nullopt;
}

TableShape shape_of_names(const CellList& names, char separator, const ColumnChoice& column,
                          const LineReader& lines) {
  const auto matches = [&](std::string_view name) { return column.matches(name); };
  const auto first = std::ranges::find_if(names, matches);
  if (const auto second = std::find_if(first + 1, names.end(), matches);
      second != names.end() && !column.index) {
    lines.refuse(lines.number(),
                 fmt::format("columns {} and {} may both hold the exponents; name one with --column",
                             quoted_excerpt(*first), quoted_excerpt(*second)));
  }
  const size_t chosen = column.index.value_or(first - names.begin());
  if (chosen >= names.size()) {
    lines.refuse(lines.number(), fmt::format("there is no column {} for --column", chosen + 1));
  }
  TableShape shape{.separator = names.size() == 1 ? kNoSeparator : separator, .exponent_column = chosen};
  shape.columns.reserve(names.size());
  for (const std::string_view name : names) shape.columns.push_back({std::string(name), folded(name)});
  const auto named = std::ranges::find_if(shape.columns, is_exponent_key, &TableColumn::key);
  shape.has_other_exponent = named != shape.columns.end() && &*named != &shape.columns[chosen];
  if (!shape.has_other_exponent) shape.layout = layout_of(shape);
  return shape;
}

TableShape headless_shape(char separator, size_t column, bool inferred) {
  return {.separator = separator, .exponent_column = column, .inferred = inferred};
}

// A mistyped number must be refused, not passed over as a title.
bool begins_like_number(std::string_view entry) {
  const size_t start = entry.find_first_not_of("\"'+-Mm[(");
  return start != std::string_view::npos && is_digit(entry[start]);
}

// The first cell of `p = [31, 61, 89]`, or of `Exponents: 31, 61`, is no note: it holds an exponent too.
bool opens_list(std::string_view cell) {
  const size_t mark = cell.find_last_of("[({:=");
  if (mark == std::string_view::npos) return false;
  const bool is_time = mark > 0 && is_digit(cell[mark - 1]);
  return !is_time && looks_like_number(trimmed(cell.substr(mark + 1)));
}

}  // namespace

std::string_view list_entry(std::string_view line) {
  constexpr std::string_view kAround = " \t,;|";
  line = without_remark(trimmed(line));
  line.remove_prefix(std::min(line.find_first_not_of(kAround), line.size()));
  return line.substr(0, line.find_last_not_of(kAround) + 1);
}

std::optional<TableShape> shape_of_header(std::string_view line, const ColumnChoice& column,
                                          const LineReader& lines) {
  const auto matches = [&](std::string_view name) { return column.matches(name); };
  CellList names;
  CellList best;
  char best_separator = kNoSeparator;
  for (const char separator : kSeparators) {
    split_cells(line, separator, names);
    if (names.size() > best.size() && std::ranges::any_of(names, matches)) {
      best = names;
      best_separator = separator;
    }
  }
  if (best.empty()) {
    if (likely_separator(trimmed(line)) != kNoSeparator) return std::nullopt;
    best_separator = kBlankSeparator;
    split_cells(without_remark(line), best_separator, best);
    // A sentence may well say both "exponent" and "p".
    if (std::ranges::count_if(best, matches) != 1) return std::nullopt;
    if (column.index.value_or(0) >= best.size()) return std::nullopt;
  }
  return shape_of_names(best, best_separator, column, lines);
}

std::optional<TableShape> shape_of_first_row(std::string_view line, const ColumnChoice& column,
                                             const LineReader& lines) {
  const std::string_view entry = list_entry(line);
  const bool first_column = column.index.value_or(0) == 0;
  TableShape list = headless_shape(kNoSeparator, 0, false);
  if (first_column && is_surely_grouped(entry)) return list;

  char separator = likely_separator(entry) == kNoSeparator && first_column
                       ? kNoSeparator
                       : likely_separator(line.substr(0, line.find('#', 1)));
  if (separator == kNoSeparator) separator = kBlankSeparator;
  CellList cells;
  split_cells(separator == kBlankSeparator ? entry : line, separator, cells);
  const size_t numbers = std::ranges::count_if(cells, looks_like_number);

  // With no header, a factor or its k follows the exponent.
  if (const size_t first = column.index.value_or(0); column.for_results && first + 1 < cells.size() &&
                                                     looks_like_number(cells[first]) &&
                                                     looks_like_number(cells[first + 1])) {
    return TableShape{.separator = separator, .exponent_column = first, .is_pair = true};
  }
  if (column.index) {
    const bool fits = *column.index < cells.size() && looks_like_number(cells[*column.index]);
    if (!fits && !begins_like_number(entry)) return std::nullopt;
    return first_column && cells.size() == 1 ? list : headless_shape(separator, *column.index, false);
  }
  if (separator == kBlankSeparator && !begins_like_number(entry) && !looks_like_number(entry) &&
      numbers < cells.size()) {
    return std::nullopt;
  }
  if (column.for_results && numbers > 1) {
    lines.refuse(lines.number(), "with no header, a row must begin with an exponent and its factor");
  }
  if (numbers == 1 && !looks_like_number(cells.front()) && opens_list(cells.front())) {
    lines.refuse(lines.number(),
                 quoted_excerpt(line) +
                     " may be a list or a row: write one exponent a line, or use --column N or --column all");
  }
  if (numbers > 1) {
    lines.refuse(
        lines.number(),
        fmt::format("{} number columns and no header: name one with --column N, or take them all with "
                    "--column all{}",
                    numbers == 2 ? "two" : std::to_string(numbers),
                    looks_like_number(entry) ? " (if it is one number, put a header `p` above it)" : ""));
  }
  if (separator == kBlankSeparator) return list;
  if (numbers == 0) return begins_like_number(entry) ? std::optional(list) : std::nullopt;
  return headless_shape(separator, std::ranges::find_if(cells, looks_like_number) - cells.begin(), true);
}

}  // namespace mersenne
