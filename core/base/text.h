// Small operations on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mersenne {

inline constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";

// Empty parts are kept, so that the caller can refuse them.
std::vector<std::string> split_at(char separator, std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace mersenne
