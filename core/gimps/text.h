// What the GIMPS text files share: lines that may end in CRLF, a byte order mark, and words in any case.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mersenne::gimps {

// Empty if the file is missing. Throws UsageError for UTF-16, which the other tools cannot read either.
std::string read_text_if_present(const std::filesystem::path& path);

std::string_view without_byte_order_mark(std::string_view text);

// Takes the first line, with its end, off `text`.
std::string_view take_line(std::string_view& text);

std::string_view trimmed(std::string_view text);

bool equals_in_any_case(std::string_view a, std::string_view b);

}  // namespace mersenne::gimps
