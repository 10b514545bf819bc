// A file's text comes through a chain of streams: the file, then whatever packs it, then its encoding.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace mersenne {

// The bytes are damaged, or are no text. TextFile adds the file's name.
class UnreadableBytes : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr size_t kStreamChunkBytes = size_t{64} << 10;
inline constexpr size_t kHeadBytes = 512;  // a tar header

class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Gives 0 only at the end, and then again. A stream that was cut short throws instead, so that half a
  // number is never taken for a whole one.
  virtual size_t read(std::span<char> buffer) = 0;
};

// Lets the first bytes of a stream be looked at before they are read.
class PeekedStream : public ByteStream {
 public:
  explicit PeekedStream(std::unique_ptr<ByteStream> inner);

  // Enough to tell the format: kHeadBytes, unless the stream ends first, or pauses after a line of text.
  std::string_view head() const { return head_; }
  size_t read(std::span<char> buffer) override;

 private:
  std::unique_ptr<ByteStream> inner_;
  std::string head_;
  size_t consumed_ = 0;
};

}  // namespace mersenne
