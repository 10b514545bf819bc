// The map of exponent range against depth. Long stretches with no exponents shrink to a marked break.
#include <fmt/format.h>

#include "core/base/counts.h"
#include "core/tools/report/percent.h"
#include "core/tools/report_page/cards.h"
#include "core/tools/report_page/markup.h"
#include "core/tools/report_page/plot.h"

namespace mersenne {
namespace {

constexpr u64 kLongestPrimeGap = 1550;  // below 2^64, so a run of consecutive primes has no break
constexpr std::size_t kMostBreaks = 20;
constexpr std::size_t kMostNamedColumns = 6;
constexpr u64 kLongExponent = 10'000'000'000;  // its label leaves no room for others on a narrow screen

// Shades of a cell. The five from Trace on grow with the share that is searched.
enum Shade : u8 { Blank, NoCandidates, Trace, Some, Half, Most, All, kShadeCount };
constexpr std::array<std::string_view, kShadeCount> kShadeStyles{"", "floor", "s1", "s2", "s3", "s4", "s5"};

Shade shade_of(double share) {
  if (share == 0) return Blank;
  if (share > 0.995) return All;
  return share < 0.1 ? Trace : share < 0.4 ? Some : share < 0.7 ? Half : Most;
}

struct PlacedColumn {
  const MapColumn* data = nullptr;
  unsigned x = 0;
  bool after_break = false;
  ByLevel<Shade> shades{};
  unsigned lowest = 0;    // the first level with candidates
  unsigned complete = 0;  // every level up to this is searched
  unsigned deepest = 0;
};

PlacedColumn shade_column(const MapColumn& column) {
  PlacedColumn placed{.data = &column, .lowest = level_of(column.first_exponent, 1)};
  const ByLevel<double> open = column.open.by_level();
  const ByLevel<double> searched = column.searched.by_level();
  for (unsigned level = 1; level <= kCandidateBits; ++level) {
    Shade& shade = placed.shades[level];
    shade =
        level < placed.lowest ? NoCandidates : shade_of(open[level] > 0 ? searched[level] / open[level] : 0);
    if (shade >= Trace) placed.deepest = level;
    if (placed.complete + 1 == level && (shade == NoCandidates || shade == All)) placed.complete = level;
  }
  return placed;
}

bool is_far_from_previous(const DepthMap& map, std::size_t i) {
  return i > 0 && map.columns()[i].first_exponent - map.columns()[i - 1].last_exponent >
                      std::max(map.column_width(), kLongestPrimeGap);
}

// Single or scattered exponents stand in a list, where a break after each would say nothing.
enum class Axis { Even, Broken, List };

Axis axis_for(const DepthMap& map) {
  std::size_t breaks = 0;
  for (std::size_t i = 0; i < map.columns().size(); ++i) breaks += is_far_from_previous(map, i) ? 1 : 0;
  if (map.column_width() == 1 || breaks > kMostBreaks) return Axis::List;
  return breaks == 0 ? Axis::Even : Axis::Broken;
}

std::vector<PlacedColumn> place_columns(const DepthMap& map, Axis axis) {
  std::vector<PlacedColumn> placed;
  unsigned x = 0;
  for (std::size_t i = 0; i < map.columns().size(); ++i) {
    PlacedColumn& column = placed.emplace_back(shade_column(map.columns()[i]));
    column.after_break = axis == Axis::Broken && is_far_from_previous(map, i);
    x += column.after_break ? 1 : 0;
    column.x = x++;
  }
  return placed;
}

// One path for each shade, and one rectangle for each vertical run of it, keep the page small.
std::string draw_cells(const std::vector<PlacedColumn>& columns, unsigned bottom, unsigned top) {
  std::array<std::string, kShadeCount> paths;
  for (const PlacedColumn& column : columns) {
    for (unsigned high = top, low = top; high > bottom; high = low) {
      while (low > bottom && column.shades[low] == column.shades[high]) --low;
      paths[column.shades[high]] += fmt::format("M{} {}h1v{}h-1z", column.x, top - high, high - low);
    }
  }
  std::string markup;
  for (unsigned shade = NoCandidates; shade < kShadeCount; ++shade) {
    if (!paths[shade].empty())
      markup += fmt::format("<path class='{}' d='{}'/>\n", kShadeStyles[shade], paths[shade]);
  }
  return markup;
}

std::string describe_column(const PlacedColumn& column) {
  const MapColumn& data = *column.data;
  std::string text =
      data.exponents == 1
          ? fmt::format("{}{}", data.first_exponent, data.factored > 0 ? ": factored" : "")
          : fmt::format("{} to {}: {}, {} factored", data.first_exponent, data.last_exponent,
                        counted(data.exponents, "exponent"), percent(data.factored, data.exponents));
  if (column.complete >= column.lowest) text += fmt::format("; searched to 2^{}", column.complete);
  if (column.deepest > column.complete) text += fmt::format("; in part to 2^{}", column.deepest);
  return text;
}

// Round numbers, on an axis that has no breaks.
void label_round_exponents(Plot& plot, const std::vector<PlacedColumn>& columns) {
  const u64 first = columns.front().data->first_exponent;
  const u64 last = columns.back().data->last_exponent;
  const auto step = static_cast<u64>(round_step(static_cast<double>(last - first) / 8));
  auto column = columns.begin();
  for (u64 exponent = (first + step - 1) / step * step; exponent <= last; exponent += step) {
    while (column->data->last_exponent < exponent) ++column;
    const MapColumn& data = *column->data;
    const double part = exponent <= data.first_exponent
                            ? 0
                            : static_cast<double>(exponent - data.first_exponent) /
                                  static_cast<double>(data.last_exponent - data.first_exponent);
    const bool is_exact = step < 1000 || exponent / step > 100'000;
    plot.x_label(column->x + part, is_exact ? std::to_string(exponent) : abbreviated(exponent, step),
                 exponent / step % 2 == 1);
  }
}

// The exponents of columns at even distances.
void label_columns(Plot& plot, const std::vector<PlacedColumn>& columns) {
  const std::size_t labels = columns.size() <= kMostNamedColumns ? columns.size() : 5;
  for (std::size_t i = 0; i < labels; ++i) {
    const PlacedColumn& column = columns[labels == 1 ? 0 : i * (columns.size() - 1) / (labels - 1)];
    const bool is_end = i == 0 || i + 1 == labels;
    const bool fits_between = 2 * i + 1 == labels && columns.back().data->first_exponent < kLongExponent;
    plot.x_label(column.x + 0.5, std::to_string(column.data->first_exponent), !is_end && !fits_between);
  }
}

std::string draw_map(const DepthMap& map) {
  const Axis axis = axis_for(map);
  const std::vector<PlacedColumn> columns = place_columns(map, axis);
  unsigned deepest = 0;
  for (const PlacedColumn& column : columns) deepest = std::max(deepest, column.deepest);
  if (deepest == 0) return nothing_yet("No range has been searched for factors.");

  // The few smallest exponents would stretch the axis far down, so it leaves out levels that they have
  // finished.
  unsigned lowest = columns[columns.size() / 10].lowest;
  for (const PlacedColumn& column : columns) lowest = std::min({lowest, column.complete + 1, deepest});
  const auto step = static_cast<unsigned>(round_step(std::max(1.0, (deepest - lowest + 2) / 8.0)));
  const unsigned bottom = (lowest - 2) / step * step;
  const unsigned top = std::min((deepest / step + 1) * step, kCandidateBits);
  const double width = columns.back().x + 1;
  const Extent levels{static_cast<double>(bottom), static_cast<double>(top)};
  Plot plot("Map of exponent range against search depth", {0, width}, levels);
  plot.drawing(draw_cells(columns, bottom, top));
  for (unsigned bits = bottom; bits <= top; bits += step) {
    plot.rule(bits, fmt::format("2<tspan class='power' dy='-5'>{}</tspan>", bits));
  }
  for (const PlacedColumn& column : columns) {
    const double x = column.x;
    if (column.after_break) plot.box("break", {x - 1, x}, levels, "No exponents here are in the ledger");
    plot.box(columns.size() < 60 ? "target apart" : "target", {x, x + 1}, levels, describe_column(column));
  }
  axis == Axis::Even ? label_round_exponents(plot, columns) : label_columns(plot, columns);

  std::vector<LegendItem> items{{"s5", "all"},    {"s4", "over 70%"},  {"s3", "40–70%"},
                                {"s2", "10–40%"}, {"s1", "under 10%"}, {"floor", "no candidates"}};
  if (axis == Axis::Broken) items.push_back({"break", "exponents left out"});
  return plot.finish(axis == Axis::List ? "exponent <var>p</var>, not to scale" : "exponent <var>p</var>") +
         legend(items);
}

}  // namespace

std::string depth_map_card(const DepthMap& map) {
  return card(CardWidth::Wide, "How far the search has come",
              "The share of each bit level that is searched, among the exponents that reach it unfactored.",
              draw_map(map));
}

}  // namespace mersenne
