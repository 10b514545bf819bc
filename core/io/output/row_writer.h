// Rows as text. A scan may print millions a second, so each is laid straight into one reused block.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/io/result_layout.h"
#include "core/io/row.h"

namespace mersenne {

// With its line end. JSONL has none.
std::string_view header_of(ResultLayout layout);

class RowWriter : public RowSink {
 public:
  // Gets whole lines only.
  using TextSink = std::function<void(std::string_view)>;
  enum class Header { Write, Omit };

  RowWriter(ResultLayout layout, TextSink sink, Header header = Header::Write);

  // Passes all of them on before it returns. The legacy layouts have no row for a skipped exponent.
  void write(std::span<const Row> rows) override;

  // One of over 256 bits, which no Row holds.
  void write_long_factor(u64 exponent, std::string_view factor, std::string_view k);

  // The header waits for the first row, so that refused input prints nothing. This gives an empty table one.
  void finish() { write({}); }

 private:
  ResultLayout layout_;
  TextSink sink_;
  bool header_due_;
  std::vector<char> block_;
};

}  // namespace mersenne
