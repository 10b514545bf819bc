#include "core/compat/gimps/line_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/errors.h"
#include "core/io/input/text/cells.h"
#include "core/math/factors.h"
#include "core/math/k_range.h"

namespace mersenne::gimps {

Fields split_fields(std::string_view text) {
  Fields fields;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    fields.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  if (fields.back().empty()) fields.pop_back();
  return fields;
}

bool consists_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

std::optional<double> real_number(std::string_view field) {
  if (field.starts_with('+')) field.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (error != std::errc{} || end != field.data() + field.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

u64 whole_number(std::string_view field, std::string_view meaning, u64 most) {
  u64 value = 0;
  const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
  if (error != std::errc{} || end != field.end() || value > most) {
    throw UsageError(fmt::format("{} is not a whole number up to {}", meaning, most));
  }
  return value;
}

u64 prime_exponent(std::string_view field) {
  if (field.starts_with('M') || field.starts_with('m')) field.remove_prefix(1);
  const u64 exponent = whole_number(field, "the exponent", kExponentLimit - 1);
  if (!is_prime_by_gmp(exponent)) throw UsageError(fmt::format("the exponent {} is not prime", exponent));
  return exponent;
}

double fraction(std::string_view field, std::string_view meaning) {
  const std::optional<double> value = real_number(field);
  if (!value || *value < 0 || *value >= 1e6) throw UsageError(fmt::format("{} is not a number", meaning));
  return *value;
}

u64 rounded_down(std::string_view field, std::string_view meaning, u64 most) {
  const std::optional<double> value = real_number(field);
  if (!value || *value < 0 || *value >= 0x1p53 || static_cast<u64>(*value) > most)
    return whole_number(field, meaning, most);
  return static_cast<u64>(*value);
}

}  // namespace mersenne::gimps
