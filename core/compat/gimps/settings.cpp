#include "core/compat/gimps/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/errors.h"
#include "core/compat/gimps/text.h"
#include "core/io/input/text/cells.h"

namespace mersenne::gimps {
namespace {

// A remark after a name has a blank on either side of its `#` or `;`, so that `rig #2` stays a name.
std::string_view name_in(std::string_view value) {
  value = trimmed(value);
  if (const size_t end = value.find('"', 1); value.starts_with('"') && end != std::string_view::npos)
    return value.substr(1, end - 1);
  return trimmed(value.substr(
      0, std::min({value.find(" # "), value.find("\t# "), value.find(" ; "), value.find("\t; ")})));
}

}  // namespace

WorkSettings read_work_settings(const std::filesystem::path& folder) {
  std::filesystem::path path = folder / "mfaktc.ini";
  std::string text = read_text_if_present(path).text;
  if (text.empty()) {
    path = folder / "mfakto.ini";
    text = read_text_if_present(path).text;
  }
  WorkSettings settings;
  std::string_view rest = text;
  for (unsigned number = 1; !rest.empty(); ++number) {
    const std::string_view line = bare_line(take_line(rest));
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view key = trimmed(line.substr(0, equals));
    const std::string_view value = line.substr(equals + 1);
    const auto digit_up_to = [&](int most) {
      const std::string_view digit = trimmed(value.substr(0, value.find_first_of("#;")));
      if (digit.size() == 1 && digit[0] >= '0' && digit[0] <= '0' + most) return digit[0] - '0';
      throw UsageError(fmt::format("{}:{}: {} must be from 0 to {}", path.string(), number, key, most));
    };
    if (equals_in_any_case(key, "V5UserID")) settings.user = name_in(value);
    if (equals_in_any_case(key, "ComputerID")) settings.computer = name_in(value);
    if (equals_in_any_case(key, "WorkFile") && !name_in(value).empty())
      settings.files.worktodo = name_in(value);
    if (equals_in_any_case(key, "JSONResultsFile") && !name_in(value).empty())
      settings.files.results = name_in(value);
    if (equals_in_any_case(key, "Stages")) settings.stages = digit_up_to(1) == 1;
    if (equals_in_any_case(key, "StopAfterFactor"))
      settings.after_factor = static_cast<AfterFactor>(digit_up_to(2));
  }
  return settings;
}

}  // namespace mersenne::gimps
