#include "apps/arguments.h"

#include <fmt/format.h>

#include <utility>

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/io/input/text/typed_number.h"

namespace mersenne {

Arguments::Arguments(Values values, std::vector<std::string> operands)
    : values_(std::move(values)), operands_(std::move(operands)) {}

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

std::optional<u64> Arguments::number(std::string_view name, u64 least, u64 most) const {
  const auto typed = text(name);
  if (!typed) return std::nullopt;
  return parse_u64(*typed, fmt::format("--{}", name), least, most);
}

void Arguments::refuse_together(std::string_view first, std::string_view second) const {
  if (has(first) && has(second)) {
    throw UsageError(fmt::format("--{} and --{} cannot be used together", first, second));
  }
}

std::vector<std::string> choices_of(const Option& option) {
  const bool listed =
      option.value.find('|') != std::string::npos &&
      option.value.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-|") == std::string::npos;
  return listed ? split_at('|', option.value) : std::vector<std::string>{};
}

}  // namespace mersenne
