#include "core/compat/legacy/skip_filters.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "core/io/input/bytes/line_reader.h"
#include "core/io/input/text/cells.h"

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

// The flag is the first cell that is True or False, wherever a spreadsheet has put it.
bool is_flagged_true(std::string_view line) {
  std::vector<std::string_view> cells;
  split_cells(line, likely_separator(line), cells);
  for (const std::string_view cell : cells) {
    const std::string word = folded(cell);
    if (word == "true" || word == "false") return word == "true";
  }
  return false;
}

// As number_with_runs(), for a line in either form; 0 also if its flag is True.
std::optional<u64> blacklisted_by(std::string_view line) {
  const size_t open = line.find('[');
  const size_t close = line.find(']');
  if (open > close || close == std::string_view::npos) return number_with_runs(line);
  const std::optional<u64> number = number_with_runs(line.substr(open + 1, close - open - 1));
  return number && is_flagged_true(line) ? 0 : number;
}

}  // namespace

bool SkipFilters::skips(u64 exponent) const {
  if (breaks(zero_hard, exponent) || breaks(zero_conjunction, exponent)) return true;
  return blacklist && exponent <= largest_blacklisted && (!blacklist_only_last_7 || exponent % 10 == 7) &&
         blacklist->contains(exponent);
}

std::unordered_set<u64> read_run_length_blacklist(const std::string& path, const RunContext& context) {
  std::unordered_set<u64> numbers;
  LineReader lines(path, context);
  bool may_be_header = true;
  while (const std::optional<std::string_view> whole_line = lines.next()) {
    const std::string_view line = without_remark(*whole_line);
    if (is_filler(line) || is_comment(line)) continue;
    const std::optional<u64> number = blacklisted_by(line);
    const bool header = may_be_header && line.find_first_of("0123456789") == std::string_view::npos;
    may_be_header = false;
    if (!number && !header) lines.refuse(lines.number(), "expected bit run lengths, such as 1-3-1");
    if (number.value_or(0) != 0) numbers.insert(*number);
  }
  return numbers;
}

}  // namespace mersenne
