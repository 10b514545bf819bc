#include "core/tools/report_page/markup.h"

#include <fmt/format.h>

namespace mersenne {

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char character : text) {
    if (std::string_view("<>&\"'").find(character) == std::string_view::npos) {
      markup += character;
    } else {
      markup += fmt::format("&#{};", static_cast<int>(character));
    }
  }
  return markup;
}

std::string power_of_two_markup(unsigned bits) { return fmt::format("2<sup>{}</sup>", bits); }

std::string card(CardWidth width, std::string_view title, std::string_view explanation,
                 std::string_view body) {
  return fmt::format("<section class='{}'>\n<h2>{}</h2>\n<p class='note'>{}</p>\n{}</section>\n",
                     width == CardWidth::Wide ? "wide" : "narrow", title, explanation, body);
}

std::string nothing_yet(std::string_view reason) {
  return fmt::format("<p class='nothing'>{}</p>\n", reason);
}

std::string legend(const std::vector<LegendItem>& items) {
  std::string markup = "<p class='legend'>";
  for (const LegendItem& item : items)
    markup += fmt::format("<span><i class='{}'></i>{}</span>", item.style, item.label);
  return markup + "</p>\n";
}

std::string table(std::string_view style, const TableRows& rows) {
  std::string markup = fmt::format("<div class='scroll'><table class='{}'>\n", style);
  for (const std::vector<std::string>& row : rows) {
    markup += "<tr>";
    for (const std::string& cell : row)
      markup += fmt::format("<{0}>{1}</{0}>", &row == &rows.front() ? "th" : "td", cell);
    markup += "</tr>\n";
  }
  return markup + "</table></div>\n";
}

std::string folded_table(const TableRows& rows) {
  return "<details><summary>The numbers</summary>\n" + table("numbers", rows) + "</details>\n";
}

}  // namespace mersenne
