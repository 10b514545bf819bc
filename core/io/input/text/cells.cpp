#include "core/io/input/text/cells.h"

#include <algorithm>
#include <array>

#include "core/base/integers.h"

namespace mersenne {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Last is the no-break space of Latin-1. 0x1A ends files from DOS.
constexpr std::array<std::string_view, 13> kBlanks{" ",      "\t",     "\n",     "\f",     "\x1A",
                                                   "\u00A0", "\u2007", "\u2009", "\u200B", "\u202F",
                                                   "\u3000", "\uFEFF", "\xA0"};

constexpr bool is_visible_ascii(char byte) { return byte > ' ' && byte <= '~'; }

size_t trailing_blank(std::string_view text) {
  if (text.empty() || is_visible_ascii(text.back())) return 0;
  const auto* blank = std::ranges::find_if(kBlanks, [&](std::string_view b) { return text.ends_with(b); });
  if (blank == kBlanks.end()) return 0;
  // The no-break space of Latin-1 is also the last byte of UTF-8 letters, such as U+00E0.
  const bool ends_a_letter = *blank == "\xA0" && text.size() > 1 &&
                             static_cast<u8>(text[text.size() - 2]) >= 0x80 &&
                             text[text.size() - 2] != '\xA0';
  return ends_a_letter ? 0 : blank->size();
}

constexpr bool separates(char byte, char separator) {
  return byte == separator || (separator == kBlankSeparator && byte == '\t');
}

size_t end_of_cell(std::string_view line, size_t from, char separator) {
  while (from < line.size() && !separates(line[from], separator)) ++from;
  return from;
}

size_t closing_quote(std::string_view line, size_t opening) {
  size_t quote = line.find('"', opening + 1);
  while (quote != kNowhere && line.substr(quote).starts_with("\"\"")) quote = line.find('"', quote + 2);
  return quote;
}

}  // namespace

size_t leading_blank(std::string_view text) {
  if (text.empty() || is_visible_ascii(text.front())) return 0;
  const auto* blank = std::ranges::find_if(kBlanks, [&](std::string_view b) { return text.starts_with(b); });
  return blank == kBlanks.end() ? 0 : blank->size();
}

std::string_view trimmed(std::string_view text) {
  if (text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) return text;
  while (const size_t length = leading_blank(text)) text.remove_prefix(length);
  while (const size_t length = trailing_blank(text)) text.remove_suffix(length);
  return text;
}

std::string folded(std::string_view text) {
  std::string name;
  for (const char byte : trimmed(text)) {
    if (byte >= 'A' && byte <= 'Z') {
      name.push_back(static_cast<char>(byte - 'A' + 'a'));
    } else if ((byte >= 'a' && byte <= 'z') || is_digit(byte) || static_cast<u8>(byte) >= 0x80) {
      name.push_back(byte);
    }
  }
  return name;
}

std::string quoted_excerpt(std::string_view text) {
  constexpr size_t kLongest = 80;
  size_t length = std::min(text.size(), kLongest);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;  // whole characters
  std::string excerpt(text.substr(0, length));
  std::ranges::replace_if(
      excerpt, [](char byte) { return static_cast<u8>(byte) < ' ' || byte == 0x7F; }, ' ');
  return '"' + excerpt + (length < text.size() ? "...\"" : "\"");
}

std::optional<bool> truth_in(std::string_view cell) {
  constexpr std::string_view kTrue[] = {"true", "1", "yes", "y", "t", "wahr", "vrai", "verdadero", "prawda"};
  constexpr std::string_view kFalse[] = {"false", "0", "no", "n", "f", "falsch", "faux", "falso", "fałsz"};
  if (cell.empty()) return std::nullopt;
  // A column of 0 and 1 may have been saved as floating point.
  const std::string word = folded(cell.substr(0, cell.find_first_of(".,")));
  if (std::ranges::count(kTrue, word) > 0) return true;
  if (std::ranges::count(kFalse, word) > 0) return false;
  return std::nullopt;
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('"')) line.remove_prefix(1);  // a spreadsheet quotes a comment that has a comma
  // What a spreadsheet writes in place of a number that it lost is no comment.
  for (const std::string_view error : {"#N/A", "#REF!", "#VALUE!", "#NUM!", "#DIV/0!", "#NAME?"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#') || line.starts_with("//") || line.starts_with("\\\\") || line.starts_with('%');
}

std::string_view without_remark(std::string_view text) {
  return trimmed(text.substr(0, std::min(text.find('#', 1), text.find("//"))));
}

bool is_filler(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('(') && (line.ends_with(" rows)") || line == "(1 row)")) return true;
  if (line.starts_with("```")) return true;
  constexpr std::string_view kDrawing = ",;|\"-=+:_*[]";
  while (!line.empty()) {
    const size_t length = kDrawing.find(line.front()) != kNowhere ? 1 : leading_blank(line);
    if (length == 0) return false;
    line.remove_prefix(length);
  }
  return true;
}

char likely_separator(std::string_view line) {
  size_t best = kNowhere;
  bool quoted = false;
  for (const char byte : line) {
    quoted ^= byte == '"';
    if (!quoted) best = std::min(best, kSeparators.find(byte));
  }
  return best == kNowhere ? kNoSeparator : kSeparators[best];
}

bool split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  if (separator == kBlankSeparator) line = trimmed(line);
  for (size_t start = 0; start <= line.size();) {
    while (start < line.size() && (line[start] == ' ' || (line[start] == '\t' && separator != '\t'))) {
      ++start;
    }
    const bool quoted = start < line.size() && line[start] == '"';
    const size_t closing = quoted ? closing_quote(line, start) : start;
    if (closing == kNowhere) {
      cells.push_back(line.substr(start));
      return false;
    }
    const size_t end = end_of_cell(line, closing, separator);
    std::string_view cell = trimmed(line.substr(start, end - start));
    if (quoted && start + cell.size() == closing + 1) cell = trimmed(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    start = end + 1;
  }
  return true;
}

}  // namespace mersenne
