// The two bar charts that count by bit level: survivors and factors.
#include <fmt/format.h>

#include "core/base/counts.h"
#include "core/tools/report/percent.h"
#include "core/tools/report_page/cards.h"
#include "core/tools/report_page/markup.h"
#include "core/tools/report_page/plot.h"

namespace mersenne {
namespace {

struct Bar {
  unsigned level = 0;
  u64 count = 0;
  u64 marked = 0;  // the top part of the count, in another colour
  std::string tooltip;
};

// The bars ascend by level, and none is empty.
std::string draw_bars(std::string_view description, std::string_view x_title, std::string_view style,
                      const std::vector<Bar>& bars) {
  constexpr double kFewestPlaces = 9;  // so that a lone bar is not a wall
  constexpr double kHalfWidth = 0.4;
  const double places = bars.back().level - bars.front().level + 1;
  const double margin = 0.5 + std::max(0.0, std::floor((kFewestPlaces - places) / 2));
  const Bar& tallest = *std::max_element(bars.begin(), bars.end(),
                                         [](const Bar& a, const Bar& b) { return a.count < b.count; });
  const double step = round_step(std::max(1.0, static_cast<double>(tallest.count) / 5));
  const double steps = std::ceil(static_cast<double>(tallest.count) / step);
  const double top = steps * step;

  Plot plot(description, {bars.front().level - margin, bars.back().level + margin}, {0, top});
  for (int i = 0; i <= steps; ++i) plot.rule(i * step, abbreviated(i * step, step));
  plot.label_whole_numbers();
  for (const Bar& bar : bars) {
    // One among millions still shows.
    const auto height_of = [&](u64 count) {
      return count == 0 ? 0 : std::max(static_cast<double>(count), top / 150);
    };
    const Extent x{bar.level - kHalfWidth, bar.level + kHalfWidth};
    const double plain = height_of(bar.count - bar.marked);
    if (plain > 0) plot.box(style, x, {0, plain});
    if (bar.marked > 0) plot.box("gaps", x, {plain, plain + height_of(bar.marked)});
    plot.box("target", {bar.level - 0.5, bar.level + 0.5}, {0, top}, bar.tooltip);
  }
  plot.text_above(tallest.level, static_cast<double>(tallest.count), grouped(tallest.count));
  return plot.finish(x_title);
}

std::string draw_survivors(const LedgerTotals& totals) {
  if (totals.survivors_by_depth.empty()) return nothing_yet("There are no survivors.");
  std::vector<Bar> bars;
  TableRows rows{{"Depth", "Survivors", "Share", "With gaps"}};
  for (const auto& [depth, count] : totals.survivors_by_depth) {
    bars.push_back({depth, count.all(), count.with_gaps,
                    fmt::format("{}: {}", depth == 0 ? "none" : fmt::format("2^{}", depth),
                                counted(count.all(), "survivor"))});
    rows.push_back({depth == 0 ? "none" : power_of_two_markup(depth), grouped(count.all()),
                    escaped(percent(count.all(), totals.count_of(Status::NoFactor))),
                    grouped(count.with_gaps)});
  }
  std::string markup = draw_bars("Survivors by search depth", "depth in bits", "survivor", bars);
  if (totals.survivors_with_gaps() > 0) {
    markup += legend({{"survivor", "with no gap"}, {"gaps", "searched higher too, after a gap"}});
  }
  return markup + folded_table(rows);
}

std::string draw_factor_sizes(const ByLevel<u64>& factors) {
  std::vector<Bar> bars;
  TableRows rows{{"Bits", "Factors"}};
  for (unsigned level = 0; level < factors.size(); ++level) {
    if (factors[level] == 0) continue;
    bars.push_back(
        {level, factors[level], 0, fmt::format("{} bits: {}", level, counted(factors[level], "factor"))});
    rows.push_back({std::to_string(level), grouped(factors[level])});
  }
  if (bars.empty()) return nothing_yet("No factor has been found.");
  return draw_bars("Factors by size", "size in bits", "factored", bars) + folded_table(rows);
}

}  // namespace

std::string survivors_card(const LedgerTotals& totals) {
  return card(CardWidth::Narrow, "Survivors by depth", "Exponents with neither a factor nor a verdict.",
              draw_survivors(totals));
}

std::string factor_sizes_card(const ByLevel<u64>& factors) {
  return card(CardWidth::Narrow, "Factors by size",
              "Every factor in the ledger, each checked again for this page.", draw_factor_sizes(factors));
}

}  // namespace mersenne
