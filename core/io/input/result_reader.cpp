#include "core/io/input/result_reader.h"

#include <fmt/format.h>

#include "core/io/input/cell_number.h"
#include "core/io/input/cells.h"
#include "core/io/input/record.h"

namespace mersenne {
namespace {

class ResultFile : public ResultReader {
 public:
  ResultFile(const std::string& path, const RunContext& context)
      : lines_(path, context), records_(open_records(lines_, ColumnChoice(""))) {
    const std::optional<ResultLayout> layout = records_->layout();
    if (!layout) {
      throw UsageError(
          fmt::format("{}: not a results file: no header names `status` and `factor`, or "
                      "`passedAllTests`",
                      lines_.name()));
    }
    layout_ = *layout;
  }

  ResultLayout layout() const override { return layout_; }
  std::optional<double> share_read() const override { return lines_.share_read(); }

  std::optional<ListedResult> next() override {
    const Record* record = records_->next(true);
    if (record == nullptr) return std::nullopt;
    ListedResult result{
        .line = record->line, .exponent = record->exponent, .status = claimed_status(*record, lines_)};
    const auto has = [&](Field field) { return !record->cells.of(field).empty(); };
    if (result.status == Status::Factored) result.factor = digits(*record, Field::Factor, "factor");
    const bool has_range = result.status == Status::Factored || result.status == Status::NoFactor;
    if (has_range && (has(Field::KFrom) || has(Field::KTo))) {
      result.searched = {k(*record, Field::KFrom, "k_from"), k(*record, Field::KTo, "k_to")};
    }
    return result;
  }

 private:
  std::string digits(const Record& record, Field field, std::string_view name) const {
    const std::string_view cell = record.cells.of(field);
    if (cell.empty()) lines_.refuse(record.line, fmt::format("the row has no {}", name));
    auto number = digits_in(cell, record.decimal_mark);
    if (number.flaw != NumberFlaw::None) {
      lines_.refuse(record.line, fmt::format("{} {}", name, describe_flaw(cell, number.flaw)));
    }
    return std::move(number.value);
  }

  UInt256 k(const Record& record, Field field, std::string_view name) const {
    const std::optional<UInt256> value = UInt256::from_decimal(digits(record, field, name));
    if (!value) lines_.refuse(record.line, fmt::format("{} is not below 2^256", name));
    return *value;
  }

  LineReader lines_;
  std::unique_ptr<RecordReader> records_;
  ResultLayout layout_{};
};

}  // namespace

std::unique_ptr<ResultReader> open_results(const std::filesystem::path& path, const RunContext& context) {
  return std::make_unique<ResultFile>(path.string(), context);
}

}  // namespace mersenne
