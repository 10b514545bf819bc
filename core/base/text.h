// Small operations on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mersenne {

inline constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";

// Empty parts are kept, so that the caller can refuse them.
std::vector<std::string> split_at(char separator, std::string_view text);

// A line that was split off at its LF, without the CR of a CRLF.
constexpr std::string_view without_cr(std::string_view line) {
  return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

std::string lower_case(std::string_view text);

}  // namespace mersenne
