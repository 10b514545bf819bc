// The fields of a line of worktodo.txt, and the numbers in them. Where a field is not what is asked for, a
// UsageError says so, and calls the field by its `meaning`.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/base/integers.h"

namespace mersenne::gimps {

using Fields = std::vector<std::string_view>;

// Trimmed. A comma at the end begins no field.
Fields split_fields(std::string_view text);

// False for an empty text.
bool consists_of(std::string_view text, std::string_view characters);

// Prime95 reads most numbers as floating point, so 1e6 and +1.0 are good.
std::optional<double> real_number(std::string_view field);
double fraction(std::string_view field, std::string_view meaning);
u64 rounded_down(std::string_view field, std::string_view meaning, u64 most);

// Digits alone.
u64 whole_number(std::string_view field, std::string_view meaning, u64 most);
u64 prime_exponent(std::string_view field);  // also with an M before it

}  // namespace mersenne::gimps
