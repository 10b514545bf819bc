// Only digits, separators and a few names matter, so each UTF-16 or UTF-32 unit is converted by itself, and
// a character beyond the basic plane becomes U+FFFD.
#include <algorithm>

#include "core/base/integers.h"
#include "core/io/input/byte_stream.h"

namespace mersenne {
namespace {

struct WideEncoding {
  size_t unit_bytes;
  bool big_endian;

  u32 unit_at(std::string_view bytes, size_t offset) const {
    u32 unit = 0;
    for (size_t i = 0; i < unit_bytes; ++i) {
      unit = unit << 8 | static_cast<u8>(bytes[offset + (big_endian ? i : unit_bytes - 1 - i)]);
    }
    return unit;
  }

  // It opens with its byte order mark, or most of its units are ASCII.
  bool fits(std::string_view head) const {
    const size_t units = head.size() / unit_bytes;
    size_t ascii = 0;
    for (size_t i = 0; i < units; ++i) {
      const u32 unit = unit_at(head, i * unit_bytes);
      ascii += unit >= '\t' && unit <= '~';
    }
    return units > 0 && (unit_at(head, 0) == 0xFEFF || 4 * ascii >= 3 * units);
  }
};

class Utf8Stream : public ByteStream {
 public:
  Utf8Stream(std::unique_ptr<ByteStream> wide, WideEncoding encoding)
      : wide_(std::move(wide)), encoding_(encoding) {}

  size_t read(std::span<char> buffer) override {
    while (consumed_ == converted_.size()) {
      if (!convert_more()) return 0;
    }
    const size_t count = converted_.copy(buffer.data(), buffer.size(), consumed_);
    consumed_ += count;
    return count;
  }

 private:
  bool convert_more() {
    const size_t held = input_.size();
    input_.resize(kStreamChunkBytes);
    input_.resize(held + wide_->read(std::span(input_).subspan(held)));
    if (input_.size() == held) {
      if (held != 0) throw UnreadableBytes("the text is cut short, in the middle of a character");
      return false;
    }
    converted_.clear();
    consumed_ = 0;
    const size_t whole = input_.size() - input_.size() % encoding_.unit_bytes;
    for (size_t i = 0; i < whole; i += encoding_.unit_bytes) append(encoding_.unit_at(input_, i));
    input_.erase(0, whole);
    return true;
  }

  void append(u32 unit) {
    if (unit > 0xFFFF || (unit >= 0xD800 && unit <= 0xDFFF)) unit = 0xFFFD;
    const auto put = [&](u32 byte) { converted_.push_back(static_cast<char>(byte)); };
    if (unit < 0x80) return put(unit);
    if (unit < 0x800) {
      put(0xC0 | unit >> 6);
    } else {
      put(0xE0 | unit >> 12);
      put(0x80 | (unit >> 6 & 0x3F));
    }
    put(0x80 | (unit & 0x3F));
  }

  std::unique_ptr<ByteStream> wide_;
  WideEncoding encoding_;
  std::string input_;
  std::string converted_;
  size_t consumed_ = 0;
};

}  // namespace

std::unique_ptr<ByteStream> open_as_utf8(std::unique_ptr<PeekedStream> text) {
  // UTF-32 goes first, as its little-endian mark begins with UTF-16's.
  for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    if (encoding.fits(text->head())) return std::make_unique<Utf8Stream>(std::move(text), encoding);
  }
  return text;
}

}  // namespace mersenne
