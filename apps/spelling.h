// Words that the user typed, and what may have been meant by them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mersenne {

// "a, b or c", for the conjunction "or".
std::string listed(const std::vector<std::string>& words, std::string_view conjunction);

// The known word that is a slip of the fingers away from the typed one, or that it begins.
std::optional<std::string> closest_word(std::string_view typed, const std::vector<std::string>& known);

// "; did you mean ...?", or nothing.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

// The typed word in lower case. Throws UsageError, naming the flag, unless it is one of the choices.
std::string choose(std::string_view flag, std::string_view typed, const std::vector<std::string>& choices);

}  // namespace mersenne
