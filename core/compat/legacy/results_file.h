// EvenPerfectBitScanner's results file. It grows as rows become final, and a later run continues it in its
// own layout and with its own line ends.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/base/run_context.h"
#include "core/io/output/row_writer.h"
#include "core/system/file_lock.h"

namespace mersenne {

class ResultsFile : public RowSink {
 public:
  // Creates it if it is missing, and takes back a last row that a crash cut short. Throws UsageError, and
  // changes nothing, if it is no results file or another process is writing it.
  ResultsFile(std::filesystem::path path, const RunContext& context);

  const std::filesystem::path& path() const { return path_; }

  // Of the rows that it held when it was opened.
  u64 earlier_rows() const { return earlier_.size(); }
  u64 false_divisors() const { return false_divisors_; }
  bool held(u64 exponent) const;
  std::vector<u64> take_earlier_survivors() { return std::move(survivors_); }

  // The rows are on disk on return.
  void write(std::span<const Row> rows) override { writer_->write(rows); }

 private:
  ResultLayout read_header();
  void mend_last_line(ResultLayout layout, const Log& log);
  void read_rows(const RunContext& context);
  void append(std::string_view lines) const;

  std::filesystem::path path_;
  std::optional<FileLock> lock_;
  bool crlf_ = false;
  std::vector<u64> earlier_;  // ascending
  std::vector<u64> survivors_;
  u64 false_divisors_ = 0;
  std::optional<RowWriter> writer_;
};

}  // namespace mersenne
