// A file or a pipe as UTF-8 text, unpacked and decoded as its first bytes demand. Its name plays no part.
#pragma once

#include <optional>

#include "core/base/integers.h"
#include "core/base/run_context.h"
#include "core/io/input/bytes/byte_stream.h"
#include "core/system/file.h"

namespace mersenne {

// Packed text may be this many times the size of its file, plus the allowance. Results pack up to 70 to 1.
inline constexpr u64 kLargestExpansion = 250;
inline constexpr u64 kExpansionAllowance = u64{64} << 20;
inline constexpr int kMostPackingLayers = 3;

class TextFile {
 public:
  // "-" is standard input. Reads nothing yet. Throws UsageError if the file cannot be opened.
  TextFile(const std::string& path, RunContext context);
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;

  const std::string& name() const { return file_.name(); }
  // Gives 0 only at the end. Throws UsageError if the bytes are damaged or are no text.
  size_t read(std::span<char> buffer);
  bool can_read_now() const;
  std::optional<double> share_read() const;

 private:
  void open_text();

  File file_;
  RunContext context_;
  std::string doubt_;
  u64 size_ = 0;  // 0 if unknown
  u64 bytes_read_ = 0;
  std::unique_ptr<ByteStream> text_;
};

}  // namespace mersenne
