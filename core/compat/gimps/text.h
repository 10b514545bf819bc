// What the GIMPS text files share: lines that end in LF, CRLF or CR, a byte order mark, and words in any
// case.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/io/input/bytes/text_encoding.h"

namespace mersenne::gimps {

// Empty if the file is missing.
std::string read_bytes_if_present(const std::filesystem::path& path);

struct DecodedFile {
  std::string text;  // from_utf8() gives back the file's very bytes
  TextEncoding encoding;
};

// Empty if the file is missing. Throws UsageError for UTF-16 or UTF-32 that is damaged.
DecodedFile read_text_if_present(const std::filesystem::path& path);

std::string_view without_byte_order_mark(std::string_view text);

// Takes the first line, with its end, off `text`.
std::string_view take_line(std::string_view& text);

// Without its end and the blanks around it, those that come with text pasted from a web page included.
std::string_view bare_line(std::string_view line);

bool equals_in_any_case(std::string_view a, std::string_view b);

}  // namespace mersenne::gimps
