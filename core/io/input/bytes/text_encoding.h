// The one place where bytes become text, for every reader. Boost.Locale converts UTF-16 and UTF-32. Other
// text passes as it is: the readers look for ASCII, so Latin-1 and its like need no guess at a code page.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/io/input/bytes/byte_stream.h"

namespace mersenne {

struct TextEncoding {
  const char* name;
  size_t unit_bytes;
  std::string_view byte_order_mark;
};

// Of the text that begins with these bytes.
TextEncoding encoding_of(std::string_view bytes);

// A byte order mark is converted like any character, so it survives the way there and back. What is not a
// character becomes U+FFFD.
std::string to_utf8(std::string_view bytes, const TextEncoding& encoding);
std::string from_utf8(std::string_view text, const TextEncoding& encoding);

// For showing a name: what is not UTF-8, and control codes other than a line end, become U+FFFD.
std::string printable(std::string_view text);

std::unique_ptr<ByteStream> open_as_utf8(std::unique_ptr<PeekedStream> text);

}  // namespace mersenne
