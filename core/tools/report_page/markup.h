// Pieces of HTML. Every argument is markup already: text from outside goes through escaped() first.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mersenne {

std::string escaped(std::string_view text);

std::string power_of_two_markup(unsigned bits);

// A card with a heading and a sentence or two on how to read it. A narrow one shares its row.
enum class CardWidth { Wide, Narrow };
std::string card(CardWidth width, std::string_view title, std::string_view explanation,
                 std::string_view body);

// Stands in for a chart or table that has nothing to show.
std::string nothing_yet(std::string_view reason);

struct LegendItem {
  std::string_view style;
  std::string_view label;
};
std::string legend(const std::vector<LegendItem>& items);

// The first row is the heading.
using TableRows = std::vector<std::vector<std::string>>;
std::string table(std::string_view style, const TableRows& rows);
// Closed until the reader asks for a chart's numbers.
std::string folded_table(const TableRows& rows);

}  // namespace mersenne
