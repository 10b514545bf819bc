#include "core/tools/report_page/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace mersenne {

double round_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  for (const double multiple : {1, 2, 5}) {
    if (rough <= multiple * power) return multiple * power;
  }
  return 10 * power;
}

std::string abbreviated(double value, double step) {
  constexpr std::array kPrefixes{"", "k", "M", "G", "T", "P", "E"};
  std::size_t prefix = 0;
  for (; value >= 1000 && prefix + 1 < kPrefixes.size(); ++prefix) {
    value /= 1000;
    step /= 1000;
  }
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
  return value == 0 ? "0" : fmt::format("{:.{}f}{}", value, decimals, kPrefixes[prefix]);
}

Plot::Plot(std::string_view description, Extent x, Extent y)
    : x_(x), y_(y), markup_(fmt::format("<figure><svg role='img' aria-label='{}'>\n", description)) {}

void Plot::rule(double y, std::string_view label) {
  dash("rule", x_, y);
  markup_ += fmt::format("<text x='-8' y='{:.2f}%' dy='4' text-anchor='end'>{}</text>\n", down(y), label);
}

void Plot::x_label(double x, std::string_view label, bool minor) {
  // A long label near an edge grows inward.
  const double place = across(x);
  const bool is_long = label.size() > 4;
  const std::string_view anchor = is_long && place < 4 ? "start" : is_long && place > 96 ? "end" : "middle";
  markup_ += fmt::format(
      "<g{0}><line class='tick' x1='{1:.2f}%' x2='{1:.2f}%' y1='100%' y2='102%'/>"
      "<text x='{1:.2f}%' y='100%' dy='19' text-anchor='{2}'>{3}</text></g>\n",
      minor ? " class='minor'" : "", place, anchor, label);
}

void Plot::label_whole_numbers() {
  constexpr double kMostLabels = 12;
  const auto step = static_cast<int>(round_step(std::max(1.0, (x_.high - x_.low) / kMostLabels)));
  for (int x = static_cast<int>(std::ceil(x_.low / step)) * step; x <= x_.high; x += step) {
    x_label(x, std::to_string(x));
  }
}

void Plot::box(std::string_view style, Extent x, Extent y, std::string_view tooltip) {
  markup_ +=
      fmt::format("<rect class='{}' x='{:.2f}%' width='{:.2f}%' y='{:.2f}%' height='{:.2f}%'", style,
                  across(x.low), across(x.high) - across(x.low), down(y.high), down(y.low) - down(y.high));
  markup_ += tooltip.empty() ? "/>\n" : fmt::format("><title>{}</title></rect>\n", tooltip);
}

void Plot::dash(std::string_view style, Extent x, double y) {
  markup_ += fmt::format("<line class='{0}' x1='{1:.2f}%' x2='{2:.2f}%' y1='{3:.2f}%' y2='{3:.2f}%'/>\n",
                         style, across(x.low), across(x.high), down(y));
}

void Plot::text_above(double x, double y, std::string_view text) {
  markup_ +=
      fmt::format("<text class='value' x='{:.2f}%' y='{:.2f}%' dy='-6' text-anchor='middle'>{}</text>\n",
                  across(x), down(y), text);
}

void Plot::drawing(std::string_view markup) {
  markup_ += fmt::format(
      "<svg viewBox='0 0 {} {}' preserveAspectRatio='none' shape-rendering='crispEdges'>\n{}</svg>\n",
      x_.high - x_.low, y_.high - y_.low, markup);
}

std::string Plot::finish(std::string_view x_title) const {
  return fmt::format("{}</svg><figcaption>{}</figcaption></figure>\n", markup_, x_title);
}

}  // namespace mersenne
