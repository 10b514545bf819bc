// An inline SVG chart. Positions are percentages and there is no viewBox, so the chart fills any width while
// its text keeps its size. Colours come from the style sheet, so they follow light and dark.
#pragma once

#include <string>
#include <string_view>

namespace mersenne {

struct Extent {
  double low = 0;
  double high = 1;
};

// The smallest of 1, 2 and 5 times a power of ten that is at least `rough`.
double round_step(double rough);

// Such as 950, 12.5k or 138.25M: no more digits than tell apart numbers that are `step` apart.
std::string abbreviated(double value, double step);

// Coordinates are in the units of the data.
class Plot {
 public:
  Plot(std::string_view description, Extent x, Extent y);

  void rule(double y, std::string_view label);
  // On a narrow screen, minor labels are hidden.
  void x_label(double x, std::string_view label, bool minor = false);
  // Labels for bars that are centred on whole numbers.
  void label_whole_numbers();

  void box(std::string_view style, Extent x, Extent y, std::string_view tooltip = {});
  void dash(std::string_view style, Extent x, double y);
  void text_above(double x, double y, std::string_view text);
  // Markup whose origin is the top left corner, with y running down.
  void drawing(std::string_view markup);

  std::string finish(std::string_view x_title) const;

 private:
  double across(double x) const { return 100 * (x - x_.low) / (x_.high - x_.low); }
  double down(double y) const { return 100 * (y_.high - y) / (y_.high - y_.low); }

  Extent x_;
  Extent y_;
  std::string markup_;
};

}  // namespace mersenne
