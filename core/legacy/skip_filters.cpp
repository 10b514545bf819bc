#include "core/legacy/skip_filters.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/input/cells.h"

namespace mersenne {
namespace {

bool breaks(const std::optional<SkipFilters::ZeroRule>& rule, u64 exponent) {
  if (!rule) return false;
  const auto width = static_cast<int>(std::bit_width(exponent));
  u64 zeros = ~exponent & (~u64{0} >> (64 - width));
  const double share = static_cast<double>(std::popcount(zeros)) / width;
  u64 longest_run = 0;
  for (; zeros != 0; zeros &= zeros >> 1) ++longest_run;
  return share > rule->share && longest_run >= rule->run;
}

// Nothing if these are not run lengths; 0 if they are too long for any exponent.
std::optional<u64> number_with_runs(std::string_view runs) {
  constexpr std::string_view kBetweenRuns = " \t-;,";
  u64 number = 0;
  u64 width = 0;
  for (size_t at = runs.find_first_not_of(kBetweenRuns); at < runs.size();) {
    u32 length = 0;
    const auto [end, error] = std::from_chars(runs.data() + at, runs.data() + runs.size(), length);
    if (error != std::errc{} || length == 0) return std::nullopt;
    width += length;
    const bool ones = number % 2 == 0;
    if (width < 64) number = number << length | (ones ? (u64{1} << length) - 1 : 0);
    at = runs.find_first_not_of(kBetweenRuns, end - runs.data());
  }
  if (width == 0) return std::nullopt;
  return width < 64 ? number : 0;
}

// Likewise for a line in either form; 0 also if its flag is True.
std::optional<u64> blacklisted_by(std::string_view line) {
  const size_t open = line.find('[');
  const size_t close = line.find(']');
  if (open > close || close == std::string_view::npos) return number_with_runs(line);
  const std::optional<u64> number = number_with_runs(line.substr(open + 1, close - open - 1));
  const std::string_view flag = line.substr(line.find_last_of(",;\t]") + 1);
  const bool kept = folded(flag) == "true";
  return number && kept ? 0 : number;
}

}  // namespace

bool SkipFilters::skips(u64 exponent) const {
  if (breaks(zero_hard, exponent) || breaks(zero_conjunction, exponent)) return true;
  return blacklist && exponent <= largest_blacklisted && (!blacklist_only_last_7 || exponent % 10 == 7) &&
         blacklist->contains(exponent);
}

std::unordered_set<u64> parse_run_length_blacklist(std::string_view text, std::string_view file_name) {
  if (text.starts_with(kUtf8Bom)) text.remove_prefix(kUtf8Bom.size());
  std::unordered_set<u64> numbers;
  u64 line_number = 0;
  bool may_be_header = true;
  for (const std::string& whole_line : split_at('\n', text)) {
    ++line_number;
    const std::string_view line = without_remark(without_cr(whole_line));
    if (line.empty() || is_comment(line)) continue;
    const std::optional<u64> number = blacklisted_by(line);
    const bool header = may_be_header && line.find_first_of("0123456789") == std::string_view::npos;
    may_be_header = false;
    if (!number && !header) {
      throw UsageError(
          fmt::format("{}, line {}: expected bit run lengths, such as 1-3-1", file_name, line_number));
    }
    if (number.value_or(0) != 0) numbers.insert(*number);
  }
  return numbers;
}

}  // namespace mersenne
