#include "apps/spelling.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/errors.h"
#include "core/base/text.h"

namespace mersenne {
namespace {

// Insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& best = cost[i][j];
      best = std::max(i, j);
      if (i == 0 || j == 0) continue;
      best = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) best = std::min(best, cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a.size()][b.size()];
}

std::string_view without_dashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

}  // namespace

std::string listed(const std::vector<std::string>& words, std::string_view conjunction) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 < words.size() ? ", " : fmt::format(" {} ", conjunction);
    text += words[i];
  }
  return text;
}

std::optional<std::string> closest_word(std::string_view typed, const std::vector<std::string>& known) {
  constexpr size_t kLongestWord = 64;
  const std::string word = lower_case(without_dashes(typed).substr(0, kLongestWord));
  std::optional<std::string> closest;
  size_t least = word.size() / 3 + 1;
  for (const std::string& candidate : known) {
    const std::string_view plain = without_dashes(candidate);
    size_t distance = edit_distance(word, plain);
    if (word.size() >= 3 && plain.starts_with(word)) distance = std::min<size_t>(distance, 1);
    if (distance < least) {
      least = distance;
      closest = candidate;
    }
  }
  return closest;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
  const auto closest = closest_word(typed, known);
  return closest ? fmt::format("; did you mean {}?", *closest) : "";
}

std::string choose(std::string_view flag, std::string_view typed, const std::vector<std::string>& choices) {
  std::string word = lower_case(typed);
  if (std::find(choices.begin(), choices.end(), word) == choices.end()) {
    throw UsageError(fmt::format("{}: '{}' is not {}", flag, typed, listed(choices, "or")));
  }
  return word;
}

}  // namespace mersenne
