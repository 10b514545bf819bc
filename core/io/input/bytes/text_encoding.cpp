#include "core/io/input/bytes/text_encoding.h"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <boost/locale/utf.hpp>
#include <iterator>
#include <vector>

#include "core/base/integers.h"
#include "core/base/text.h"

namespace mersenne {
namespace {

constexpr TextEncoding kUtf8{"UTF-8", 1, kUtf8Bom};
// UTF-32 goes first, as its little-endian mark begins with UTF-16's.
constexpr std::array<TextEncoding, 4> kWideEncodings{{{"UTF-32LE", 4, {"\xFF\xFE\0\0", 4}},
                                                      {"UTF-32BE", 4, {"\0\0\xFE\xFF", 4}},
                                                      {"UTF-16LE", 2, "\xFF\xFE"},
                                                      {"UTF-16BE", 2, "\xFE\xFF"}}};

namespace utf = boost::locale::utf;

bool is_big_endian(const TextEncoding& encoding) { return std::string_view(encoding.name).ends_with("BE"); }

template <class Unit>
void reverse_each(std::vector<Unit>& units) {
  for (Unit& unit : units) boost::endian::endian_reverse_inplace(unit);
}

template <class From, class To>
std::string convert_units(std::string_view& bytes, bool from_big, bool to_big, bool more_may_follow) {
  constexpr utf::code_point kReplacement = 0xFFFD;
  std::vector<From> in(bytes.size() / sizeof(From));
  std::copy_n(bytes.data(), in.size() * sizeof(From), reinterpret_cast<char*>(in.data()));
  if (from_big) reverse_each(in);

  std::vector<To> out;
  auto next = in.cbegin();
  while (next != in.cend()) {
    auto after = next;
    const utf::code_point character = utf::utf_traits<From>::decode(after, in.cend());
    if (character == utf::incomplete && more_may_follow) break;
    const bool sound = character != utf::incomplete && character != utf::illegal;
    utf::utf_traits<To>::encode(sound ? character : kReplacement, std::back_inserter(out));
    next = sound ? after : next + 1;
  }
  bytes.remove_prefix((next - in.cbegin()) * sizeof(From));
  if (!bytes.empty() && !more_may_follow) utf::utf_traits<To>::encode(kReplacement, std::back_inserter(out));

  if (to_big) reverse_each(out);
  return {reinterpret_cast<const char*>(out.data()), out.size() * sizeof(To)};
}

// Between UTF-8 and a wide encoding. It takes what it converts off `bytes`. If more may follow, half a
// character at their end stays there.
std::string convert(std::string_view& bytes, const TextEncoding& from, const TextEncoding& to,
                    bool more_may_follow) {
  const auto convert_bytes = from.unit_bytes == 2   ? convert_units<u16, u8>
                             : from.unit_bytes == 4 ? convert_units<u32, u8>
                             : to.unit_bytes == 2   ? convert_units<u8, u16>
                                                    : convert_units<u8, u32>;
  return convert_bytes(bytes, is_big_endian(from), is_big_endian(to), more_may_follow);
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

std::string printable(std::string_view text) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  std::string shown;
  for (auto next = text.begin(); next != text.end();) {
    const auto start = next;
    const boost::locale::utf::code_point code = Utf8::decode(next, text.end());
    const bool is_valid = boost::locale::utf::is_valid_codepoint(code);
    if (!is_valid) next = start + 1;
    const bool is_control = (code < 0x20 && code != '\n') || (code >= 0x7F && code < 0xA0);
    Utf8::encode(is_valid && !is_control ? code : 0xFFFD, std::back_inserter(shown));
  }
  return shown;
}

std::unique_ptr<ByteStream> open_as_utf8(std::unique_ptr<PeekedStream> text) {
  const TextEncoding encoding = encoding_of(text->head());
  if (encoding.unit_bytes == 1) return text;
  return std::make_unique<Utf8Stream>(std::move(text), encoding);
}

}  // namespace mersenne
