#include "core/io/input/results/line_form.h"

#include <algorithm>

#include "core/io/input/text/cells.h"

namespace mersenne {
namespace {

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" ,/[()\"")); }

// For a part of a pattern that has no *. It takes what fits off the text.
bool fits_part(std::string_view& text, std::string_view part, std::span<std::string_view>& fields) {
  for (const char wanted : part) {
    const bool is_field = wanted == '#' || wanted == '$' || wanted == '@';
    if ((wanted == ' ' || wanted == '$' || wanted == '@') && text.starts_with(' ')) text.remove_prefix(1);
    if (is_field) {
      fields.front() = wanted == '@' ? text
                       : wanted == '$'
                           ? first_word(text)
                           : text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
      if (wanted == '#' && fields.front().empty()) return false;
      text.remove_prefix(fields.front().size());
      fields = fields.subspan(1);
    } else if (wanted != ' ') {
      if (!text.starts_with(wanted)) return false;
      text.remove_prefix(1);
    }
  }
  return true;
}

}  // namespace

bool fits_pattern(std::string_view text, std::string_view pattern, std::array<std::string_view, 4>& fields) {
  std::span<std::string_view> unfilled = fields;
  for (bool may_skip = false; !pattern.empty(); may_skip = true) {
    const std::string_view part = pattern.substr(0, pattern.find('*'));
    pattern.remove_prefix(std::min(part.size() + 1, pattern.size()));
    for (;; text.remove_prefix(1)) {
      std::string_view rest = text;
      if (std::span<std::string_view> left = unfilled; fits_part(rest, part, left)) {
        text = rest;
        unfilled = left;
        break;
      }
      if (!may_skip || text.empty()) return false;
    }
  }
  return true;
}

std::string_view LogLine::word_after(std::string_view mark) const {
  const size_t start = text.find(mark);
  return start == std::string_view::npos ? "" : first_word(trimmed(text.substr(start + mark.size())));
}

void read_pm1_words(const LogLine& line) { line.out.add_pm1(line.word_after("B1="), line.word_after("B2=")); }

}  // namespace mersenne
