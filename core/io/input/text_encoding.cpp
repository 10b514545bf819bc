#include "core/io/input/text_encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

#include "core/base/errors.h"
#include "core/base/text.h"

namespace mersenne {
namespace {

constexpr TextEncoding kUtf8{"UTF-8", 1, kUtf8Bom};
// UTF-32 goes first, as its little-endian mark begins with UTF-16's.
constexpr std::array<TextEncoding, 4> kWideEncodings{{{"UTF-32LE", 4, {"\xFF\xFE\0\0", 4}},
                                                      {"UTF-32BE", 4, {"\0\0\xFE\xFF", 4}},
                                                      {"UTF-16LE", 2, "\xFF\xFE"},
                                                      {"UTF-16BE", 2, "\xFE\xFF"}}};

// Takes what it converts off `bytes`. If more may follow, half a character at their end stays there.
std::string convert(std::string_view& bytes, const TextEncoding& from, const TextEncoding& to,
                    bool more_may_follow) {
  iconv_t opened = iconv_open(to.name, from.name);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw Fault(fmt::format("this system's iconv cannot convert {} to {}", from.name, to.name));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string converted(4 * bytes.size(), '\0');  // no byte grows more
  char* out = converted.data();
  size_t room = converted.size();
  while (!bytes.empty()) {
    char* in = const_cast<char*>(bytes.data());
    size_t left = bytes.size();
    iconv(converter.get(), &in, &left, &out, &room);
    bytes.remove_prefix(bytes.size() - left);
    if (left == 0 || (more_may_follow && errno == EINVAL)) break;
    const std::string replacement = from_utf8("\uFFFD", to);
    out += replacement.copy(out, room);
    room -= replacement.size();
    bytes.remove_prefix(std::min(from.unit_bytes, left));
  }
  converted.resize(converted.size() - room);
  return converted;
}

// Wide text with no mark shows itself by the zero bytes in its ASCII characters.
bool is_mostly_ascii(std::string_view head, const TextEncoding& encoding) {
  const size_t units = head.size() / encoding.unit_bytes;
  if (units == 0 || head.find('\0') == std::string_view::npos) return false;
  const size_t ascii =
      std::ranges::count_if(to_utf8(head, encoding), [](char byte) { return byte >= '\t' && byte <= '~'; });
  return 4 * ascii >= 3 * units;
}

class Utf8Stream : public ByteStream {
 public:
  Utf8Stream(std::unique_ptr<ByteStream> wide, const TextEncoding& encoding)
      : wide_(std::move(wide)), encoding_(encoding) {}

  size_t read(std::span<char> buffer) override {
    while (converted_.empty()) {
      const size_t count = wide_->read(buffer);
      if (count == 0 && input_.empty()) return 0;
      if (count == 0) throw UnreadableBytes("the text is cut short, in the middle of a character");
      std::string_view rest = input_.append(buffer.data(), count);
      converted_ = convert(rest, encoding_, kUtf8, true);
      input_.erase(0, input_.size() - rest.size());
    }
    const size_t count = converted_.copy(buffer.data(), buffer.size());
    converted_.erase(0, count);
    return count;
  }

 private:
  std::unique_ptr<ByteStream> wide_;
  TextEncoding encoding_;
  std::string input_;
  std::string converted_;
};

}  // namespace

TextEncoding encoding_of(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, kHeadBytes);
  for (const TextEncoding& encoding : kWideEncodings) {
    if (head.starts_with(encoding.byte_order_mark) || is_mostly_ascii(head, encoding)) return encoding;
  }
  return kUtf8;
}

std::string to_utf8(std::string_view bytes, const TextEncoding& encoding) {
  return encoding.unit_bytes == 1 ? std::string(bytes) : convert(bytes, encoding, kUtf8, false);
}

std::string from_utf8(std::string_view text, const TextEncoding& encoding) {
  return encoding.unit_bytes == 1 ? std::string(text) : convert(text, kUtf8, encoding, false);
}

std::unique_ptr<ByteStream> open_as_utf8(std::unique_ptr<PeekedStream> text) {
  const TextEncoding encoding = encoding_of(text->head());
  if (encoding.unit_bytes == 1) return text;
  return std::make_unique<Utf8Stream>(std::move(text), encoding);
}

}  // namespace mersenne
