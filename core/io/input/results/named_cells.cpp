#include "core/io/input/results/named_cells.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/input/text/cells.h"

namespace mersenne {
namespace {

// As R, pandas, SQL and spreadsheets write an empty cell.
bool is_nothing(std::string_view cell) {
  constexpr std::string_view kWords[] = {"NA",  "N/A",  "n/a",  "#N/A", "NaN",
                                         "nan", "None", "NULL", "null", "-"};
  return cell.empty() || (!is_digit(cell.front()) && std::ranges::count(kWords, cell) > 0);
}

}  // namespace

void NamedCells::load(const TableRow& row) {
  if (row.header != header_) {
    note_uses();
    uses_.clear();
    names_.clear();
    header_ = row.header;
  }
  row_ = &row;
  for (size_t i = uses_.size(); i < row.cells.size(); ++i) {
    uses_.push_back(i == row.exponent_column ? Use::Used : Use::Empty);
    names_.push_back(i < row.columns.size() ? row.columns[i].name : "");
    if (names_.back().empty()) names_.back() = fmt::format("#{}", i + 1);
  }
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (uses_[i] == Use::Empty && !is_nothing(row.cells[i])) uses_[i] = Use::Unused;
  }
}

std::optional<size_t> NamedCells::find(Keys keys) const {
  std::optional<size_t> found;
  for (size_t i = 0; i < std::min(row_->columns.size(), row_->cells.size()); ++i) {
    if (std::ranges::find(keys, row_->columns[i].key) == keys.end()) continue;
    if (!row_->is_json) return i;
    if (found && !row_->cells[*found].empty())
      refuse(quoted_excerpt(row_->columns[i].name) + " repeats an earlier key");
    found = i;
  }
  return found;
}

std::string_view NamedCells::at(std::optional<size_t> column) const {
  if (!column || *column >= row_->cells.size() || is_nothing(row_->cells[*column])) return {};
  const bool is_nested = row_->is_json && row_->columns[*column].nesting != TableColumn::Nesting::None;
  return is_nested ? std::string_view() : row_->cells[*column];
}

std::string_view NamedCells::take(Keys keys) {
  const std::optional<size_t> column = find(keys);
  const std::string_view cell = at(column);
  if (!cell.empty()) mark_used(*column);
  return cell;
}

std::string_view NamedCells::take_inner(std::string_view key, std::string_view inner_key) {
  const std::optional<size_t> column = find({key});
  if (!column) return {};
  std::string_view values = row_->cells[*column];
  for (const std::string& held : row_->columns[*column].inner_keys) {
    mark_used(*column);
    if (held == inner_key) return values.substr(0, values.find('\n'));
    values.remove_prefix(values.find('\n') + 1);
  }
  return {};
}

void NamedCells::note_uses() {
  constexpr size_t kMostNotedColumns = 1000;  // JSON may bring new keys in every row
  for (size_t i = 0; i < uses_.size(); ++i) {
    if (uses_[i] == Use::Empty || (noted_.size() == kMostNotedColumns && !noted_.contains(names_[i])))
      continue;
    bool& is_used = noted_.try_emplace(names_[i], noted_.size(), false).first->second.second;
    is_used = is_used || uses_[i] == Use::Used;
  }
}

std::vector<std::string> NamedCells::unused_columns() {
  note_uses();
  std::vector<std::string> names(noted_.size());
  for (const auto& [name, use] : noted_) {
    if (!use.second) names[use.first] = quoted_excerpt(name);
  }
  std::erase(names, "");
  return names;
}

}  // namespace mersenne
