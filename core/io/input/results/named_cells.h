// A row's cells by the names of their columns. It keeps track of the columns that no dialect has used.
#pragma once

#include <initializer_list>
#include <map>

#include "core/io/input/tables/row_reader.h"

namespace mersenne {

class NamedCells {
 public:
  // The folded names that a column may go by.
  using Keys = std::initializer_list<std::string_view>;

  explicit NamedCells(const LineReader& lines) : lines_(lines) {}

  void load(const TableRow& row);
  const TableRow& row() const { return *row_; }

  // The first such column that the row reaches. Throws MalformedRow for a second one in JSON.
  std::optional<size_t> find(Keys keys) const;
  // Empty if it is absent, holds a word for nothing such as NULL, or is a JSON array or object.
  std::string_view at(std::optional<size_t> column) const;
  std::string_view peek(Keys keys) const { return at(find(keys)); }
  // The same, and its column counts as used.
  std::string_view take(Keys keys);
  // A value in the JSON object under `key`.
  std::string_view take_inner(std::string_view key, std::string_view inner_key);
  void mark_used(size_t column) { uses_[column] = Use::Used; }

  // Those that held something in some row, and were used in none. In the order of the file.
  std::vector<std::string> unused_columns();

  [[noreturn]] void refuse(std::string_view cause) const { lines_.refuse(row_->line, cause); }

 private:
  enum class Use { Empty, Unused, Used };

  void note_uses();

  const LineReader& lines_;
  const TableRow* row_ = nullptr;
  u64 header_ = 0;
  // Of the columns of that header, as far as a row has reached.
  std::vector<Use> uses_;
  std::vector<std::string> names_;
  // Of all earlier headers, by name: the place in the file, and whether it was used.
  std::map<std::string, std::pair<size_t, bool>> noted_;
};

}  // namespace mersenne
