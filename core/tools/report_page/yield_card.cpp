// Factors found against those expected, with a verdict in words that also says what it could not have seen.
#include <fmt/format.h>

#include "core/base/counts.h"
#include "core/tools/report/percent.h"
#include "core/tools/report_page/cards.h"
#include "core/tools/report_page/markup.h"
#include "core/tools/report_page/plot.h"

namespace mersenne {
namespace {

// With fewer expected, one factor more or less swings the share too far for a bar to mean anything.
constexpr double kLeastExpectedToDraw = 5;
constexpr double kBandDeviations = 2;

std::string expected_text(double expected) {
  return expected < 100 ? fmt::format("{:.1f}", expected) : grouped(static_cast<u64>(std::llround(expected)));
}

std::string state_verdict(const ByLevel<Yield>& yields, const Yield& total) {
  const std::string counts =
      fmt::format("{} found, {} expected.", grouped(total.found), expected_text(total.expected));
  std::string short_levels;
  for (unsigned level = 0; level < yields.size(); ++level) {
    if (yields[level].falls_short())
      short_levels += fmt::format("{}{}", short_levels.empty() ? " at " : ", ", level);
  }
  if (!short_levels.empty() || total.falls_short()) {
    return fmt::format(
        "<p class='verdict bad'><b>A clear shortfall{}{}.</b> In all, {} Either factors were missed, or the "
        "input left out exponents whose factors were known already. Search some of these exponents again, on "
        "another device and with <code>--no-db</code>.</p>\n",
        short_levels, short_levels.empty() ? "" : " bits", counts);
  }
  if (total.is_sifted() || std::ranges::any_of(yields, &Yield::is_sifted)) {
    return fmt::format(
        "<p class='verdict'><b>Known factors blur this check.</b> {} The search passed over exponents "
        "that an import or P−1 had factored, and those are enough to explain the gap.</p>\n",
        counts);
  }
  if (total.least_plausible() <= 0) {
    return fmt::format("<p class='verdict'><b>Too few to judge.</b> {}</p>\n", counts);
  }
  return fmt::format(
      "<p class='verdict good'><b>No shortfall.</b> {} A shortfall is flagged from {} of the total.</p>\n",
      counts, percent(total.expected - total.least_plausible(), total.expected));
}

std::string draw_shares(const ByLevel<Yield>& yields) {
  std::vector<unsigned> levels;
  double highest = 0;
  for (unsigned level = 0; level < yields.size(); ++level) {
    const Yield& yield = yields[level];
    if (yield.expected < kLeastExpectedToDraw) continue;
    levels.push_back(level);
    const double most = std::max<double>(yield.found, yield.expected + kBandDeviations * yield.deviation());
    highest = std::max(highest, 100 * most / yield.watched);
  }
  if (levels.empty()) return nothing_yet("No level expects enough factors yet for a chart.");

  const double step = round_step(highest / 5);
  const double steps = std::ceil(highest / step);
  const double margin = levels.size() < 6 ? 3.5 : 0.5;
  Plot plot("Share of exponents factored at each bit level, found and expected",
            {levels.front() - margin, levels.back() + margin}, {0, steps * step});
  for (int i = 0; i <= steps; ++i) plot.rule(i * step, abbreviated(i * step, step) + "%");
  plot.label_whole_numbers();
  bool any_short = false;
  for (const unsigned level : levels) {
    const Yield& yield = yields[level];
    const double scale = 100 / yield.watched;
    const double spread = kBandDeviations * yield.deviation();
    const Extent place{level - 0.5, level + 0.5};
    plot.box("band", place, {scale * (yield.expected - spread), scale * (yield.expected + spread)});
    any_short |= yield.falls_short();
    if (yield.falls_short()) plot.box("shortfall", {level - 0.3, level + 0.3}, {0, scale * yield.expected});
    plot.box("factored", {level - 0.3, level + 0.3}, {0, scale * static_cast<double>(yield.found)});
    plot.dash("expected", place, scale * yield.expected);
    plot.box("target", place, {0, steps * step},
             fmt::format("{} bits: {} found, {} expected", level, grouped(yield.found),
                         expected_text(yield.expected)));
  }
  std::vector<LegendItem> items{
      {"factored", "found"}, {"expected", "expected"}, {"band", "chance, 19 times in 20"}};
  if (any_short) items.push_back({"shortfall", "missing"});
  return plot.finish("bit level <var>b</var>") + legend(items);
}

std::string list_yields(const ByLevel<Yield>& yields) {
  TableRows rows{{"Bits", "Exponents", "Found", "Expected"}};
  for (unsigned level = 0; level < yields.size(); ++level) {
    const Yield& yield = yields[level];
    if (yield.watched == 0) continue;
    rows.push_back({std::to_string(level), expected_text(yield.watched), grouped(yield.found),
                    expected_text(yield.expected)});
  }
  return folded_table(rows);
}

}  // namespace

std::string yield_card(const FactorYield& yield) {
  const ByLevel<Yield> yields = yield.by_level();
  const Yield total = yield.total();
  return card(
      CardWidth::Wide, "Factors found against expected",
      fmt::format(
          "Level <var>b</var> should factor about 1/<var>b</var> of the exponents that reach it unfactored. "
          "The rule fails for the smallest candidates, so only <var>k</var> ≥ {} is compared.",
          kFirstComparedK),
      total.watched == 0 ? nothing_yet("Nothing has been searched where the rule holds.")
                         : state_verdict(yields, total) + draw_shares(yields) + list_yields(yields));
}

}  // namespace mersenne
