#include "core/io/input/results/result_reader.h"

#include <fmt/format.h>

#include "core/io/input/results/log_reader.h"
#include "core/io/input/results/row_dialects.h"

namespace mersenne {
namespace {

class ResultFile : public ResultReader {
 public:
  ResultFile(const std::string& path, const RunContext& context, const std::string& column)
      : lines_(path, context), column_(column, true), rows_(open_rows(lines_, column_, log_sign_of)) {
    if (!rows_) {
      log_.emplace(lines_, out_);
    } else if (!rows_->heading().is_json && !may_hold_results(rows_->heading())) {
      throw UsageError(fmt::format(
          "{}: not a results file: beside the exponents, it needs a column `factor`, `k`, `bits`, `b1` "
          "or `passedAllTests`",
          lines_.name()));
    }
  }

  ResultRow* next() override {
    while (log_ ? read_from_log() : read_row()) {
      if (ResultRow* const row = out_.end_row()) return row;
    }
    return nullptr;
  }

  Omissions omissions() override {
    Omissions omissions = out_.omissions();
    omissions.unused_columns = cells_.unused_columns();
    return omissions;
  }

  std::optional<double> share_read() const override { return lines_.share_read(); }

 private:
  // Both are false at the end.
  bool read_from_log() {
    const LogReader::Found found = log_->read();
    if (found != LogReader::Found::Json) return found == LogReader::Found::Line;
    if (!rows_) rows_ = read_json_lines(lines_, column_);
    return read_row();
  }

  bool read_row() {
    const TableRow* const row = rows_->next(true);
    if (row == nullptr) return false;
    cells_.load(*row);
    out_.begin_row(row->line, row->exponent, row->decimal_mark);
    if (row->exponent == 0) {
      read_row_without_exponent(cells_, out_);
    } else if (row->is_pair) {
      read_pair_row(cells_, out_);
    } else if (is_status_row(cells_)) {
      read_status_row(cells_, out_);
    } else if (!cells_.peek({"worktype"}).empty()) {
      read_gimps_row(cells_, out_);
    } else {
      read_fact_row(cells_, out_);
    }
    return true;
  }

  LineReader lines_;
  ColumnChoice column_;
  std::unique_ptr<RowReader> rows_;  // of a table, or of the JSON in a log
  NamedCells cells_{lines_};
  ClaimWriter out_{lines_};
  std::optional<LogReader> log_;
};

}  // namespace

std::unique_ptr<ResultReader> open_results(const std::filesystem::path& path, const RunContext& context,
                                           const std::string& column) {
  return std::make_unique<ResultFile>(path.string(), context, column);
}

}  // namespace mersenne
