// The pieces of a line of a table.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mersenne {

inline constexpr char kNoSeparator = '\0';    // a list: each line is one cell
inline constexpr char kBlankSeparator = ' ';  // any run of spaces and tabs
// Those that are least likely to be a part of some text come first.
inline constexpr std::string_view kSeparators = "\t;|,";

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// Without blanks at its ends, Unicode's among them.
std::string_view trimmed(std::string_view text);
// The length of the blank that the text begins with, or 0.
size_t leading_blank(std::string_view text);

// Letters and digits alone, in lower case: "K From" and "k_from" are one name.
std::string folded(std::string_view text);
// For a message: in quotes, short, and with no control characters.
std::string quoted_excerpt(std::string_view text);

// True, 1 or yes, and their opposites, also as spreadsheets translate them. Nothing for any other word.
std::optional<bool> truth_in(std::string_view cell);

bool is_comment(std::string_view line);
// Up to a `#` or `//`, and trimmed.
std::string_view without_remark(std::string_view text);
// Blank, or only what draws a table: separators, rules, fences, or the "(3 rows)" of a database shell.
bool is_filler(std::string_view line);

// The first of kSeparators that stands outside quotes, or else kNoSeparator.
char likely_separator(std::string_view line);

// Gives trimmed cells, without their quotes; a doubled quote stays doubled. False if the line ends inside
// quotes, in which case the last cell holds the rest of it.
bool split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

}  // namespace mersenne
