// JSON objects. Values are taken as the text they were written in, so no digit is lost to a double.
#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/io/input/tables/row_reader.h"
#include "core/io/input/text/cells.h"

namespace mersenne {
namespace {

// Makes a cell of each key of one object.
class CellCollector : public nlohmann::json_sax<nlohmann::json> {
 public:
  // False if the syntax is bad. From a stream it takes one object, and leaves the rest.
  template <class Input>
  bool collect(Input&& input) {
    columns.clear();
    values.clear();
    depth_ = 0;
    return nlohmann::json::sax_parse(std::forward<Input>(input), this, nlohmann::json::input_format_t::json,
                                     !std::is_base_of_v<std::istream, std::remove_cvref_t<Input>>);
  }

  bool null() override { return true; }
  bool boolean(bool value) override { return store(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return store(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return store(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return store(text); }
  bool string(string_t& value) override {
    std::ranges::replace(value, '\n', ' ');
    return store(trimmed(value));
  }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return enter(TableColumn::Nesting::Object); }
  bool start_array(size_t /*size*/) override { return enter(TableColumn::Nesting::Array); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (depth_ == 1) {
      columns.push_back({name, folded(name)});
      values.emplace_back();
    } else {
      inner_key_ = folded(name);
    }
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    error_position = position;
    return false;
  }

  std::vector<TableColumn> columns;
  std::vector<std::string> values;
  size_t error_position = 0;

 private:
  bool store(std::string_view text) {
    if (columns.empty()) return true;
    values.back().append(text);
    if (depth_ > 1) {
      values.back().push_back('\n');
      columns.back().inner_keys.push_back(std::exchange(inner_key_, {}));
    }
    return true;
  }

  bool enter(TableColumn::Nesting nesting) {
    inner_key_.clear();
    if (++depth_ > 1 && !columns.empty()) columns.back().nesting = std::max(columns.back().nesting, nesting);
    return true;
  }

  bool leave() {
    --depth_;
    return true;
  }

  int depth_ = 0;
  std::string inner_key_;
};

class JsonReader : public RowReader {
 public:
  JsonReader(LineReader& lines, const ColumnChoice& column) : lines_(lines), column_(column) {
    if (column.index) throw UsageError(lines.name() + ": JSON has no numbered columns; give --column a key");
    row_.is_json = true;
  }

 protected:
  const TableRow* collected_row(u64 line) {
    cells_.assign(collector_.values.begin(), collector_.values.end());
    row_ = {.line = line,
            .columns = collector_.columns,
            .cells = cells_,
            .exponent_column = cells_.size(),
            .header = row_.header + 1,
            .is_json = true};
    std::string_view exponent;
    for (size_t i = 0; i < cells_.size(); ++i) {
      const TableColumn& column = collector_.columns[i];
      if (column_.name.empty() ? !is_exponent_key(column.key) : !column_.matches(column.name)) {
        row_.has_other_exponent = row_.has_other_exponent || is_exponent_key(column.key);
      } else if (!exponent.empty()) {
        lines_.refuse(line, quoted_excerpt(column.name) + " repeats an earlier key");
      } else if (column.nesting == TableColumn::Nesting::None) {
        exponent = cells_[i];
        row_.exponent_column = i;
      }
    }
    // A result may be on a number of another form.
    if (!exponent.empty() || !column_.for_results) begin_row(lines_, line, exponent);
    return &row_;
  }

  LineReader& lines_;
  CellCollector collector_;

 private:
  ColumnChoice column_;
  std::vector<std::string_view> cells_;
};

class JsonLinesReader : public JsonReader {
 public:
  using JsonReader::JsonReader;

  const TableRow* next(bool may_wait) override {
    std::optional<std::string_view> line = lines_.next(may_wait);
    while (line && (is_filler(*line) || is_comment(*line))) line = lines_.next(may_wait);
    if (!line) return nullptr;

    std::string_view object = trimmed(*line);
    if (object.ends_with(',')) object.remove_suffix(1);  // an array, printed an object to a line
    if (!collector_.collect(object)) {
      lines_.refuse(
          lines_.number(),
          fmt::format("not one whole JSON object (at character {}); each must have a line to itself",
                      collector_.error_position));
    }
    return collected_row(lines_.number());
  }
};

class JsonObjectsReader : public JsonReader, private std::streambuf {
 public:
  using JsonReader::JsonReader;

  const TableRow* next(bool may_wait) override {
    constexpr std::string_view kBetweenObjects = " \t\n,[]";
    for (;; sbumpc()) {
      if (in_avail() <= 0 && !take_line(may_wait)) {
        if (may_wait && in_array_)
          throw UsageError(
              lines_.at_line(lines_.number(), "the JSON array does not end, so the file may be cut"));
        return nullptr;
      }
      const auto between = static_cast<char>(sgetc());
      if (kBetweenObjects.find(between) == std::string_view::npos) break;
      in_array_ = between == '[' || between == ',' || (in_array_ && between != ']');
    }
    const u64 first_line = lines_.number();
    std::istream stream(this);
    if (sgetc() != '{' || !collector_.collect(stream))
      throw UsageError(
          lines_.at_line(lines_.number(), "not a whole JSON object, so the rest cannot be read"));
    return collected_row(first_line);
  }

 private:
  int_type underflow() override { return take_line(true) ? sgetc() : traits_type::eof(); }

  bool take_line(bool may_wait) {
    std::optional<std::string_view> line = lines_.next(may_wait);
    // A quoted comment would be a key or a value here.
    while (line && ((is_comment(*line) && !trimmed(*line).starts_with('"')) || line->starts_with("```")))
      line = lines_.next(may_wait);
    if (!line) return false;
    line_.assign(*line).push_back('\n');
    setg(line_.data(), line_.data(), line_.data() + line_.size());
    return true;
  }

  std::string line_;
  bool in_array_ = false;
};

}  // namespace

std::unique_ptr<RowReader> read_json_lines(LineReader& lines, const ColumnChoice& column) {
  return std::make_unique<JsonLinesReader>(lines, column);
}

std::unique_ptr<RowReader> read_json_objects(LineReader& lines, const ColumnChoice& column) {
  return std::make_unique<JsonObjectsReader>(lines, column);
}

}  // namespace mersenne
