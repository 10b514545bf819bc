#include "core/search/check/known_answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/math/k_range.h"
#include "core/search/check/result_check.h"
#include "core/search/check/spots.h"

namespace mersenne {
namespace {

constexpr const char* kKnownAnswersCsv =
#include "known_answers_csv.inc"
    ;

std::vector<KnownDivisor> parse_known_divisors() {
  std::vector<KnownDivisor> divisors;
  std::istringstream csv(kKnownAnswersCsv);
  std::string exponent;
  std::string q;
  std::string kind;
  std::getline(csv, kind);  // the header
  while (std::getline(csv, exponent, ',') && std::getline(csv, q, ',') && std::getline(csv, kind)) {
    divisors.push_back({std::stoull(exponent), UInt256::from_decimal(q).value(), kind == "prime"});
  }
  return divisors;
}

struct Window {
  Span span;
  const KnownDivisor* divisor = nullptr;  // none at the ends of the kernel's range
};

std::vector<Window> windows_for(const KernelSpec& kernel, u64 width) {
  std::vector<Window> windows;
  const auto add = [&](u64 exponent, const UInt256& k, u64 before, const KnownDivisor* divisor) {
    const KRange reach = k_range_of_bits(exponent, kernel.low_bits, kernel.high_bits);
    if (!reach.contains(k) || (exponent < kSmallestTunedExponent && kernel.family != KernelFamily::Gmp))
      return;
    const UInt256 first = k - std::min<UInt256>(before, k - reach.first);
    const u64 count = std::min<UInt256>(width, reach.last - first + 1).low64();
    windows.push_back({{exponent, first, count}, divisor});
  };
  // The divisors take changing places in their windows.
  for (const KnownDivisor& divisor : known_divisors()) {
    add(divisor.exponent, divisor.k(), (divisor.q.low64() / 8) % width, &divisor);
  }
  // The shortest ladder, a usual one, and the longest two of 32 and 63 bits.
  for (const u64 exponent : {u64{13}, u64{138'000'001}, u64{4'294'967'291}, kExponentLimit - 25}) {
    const KRange reach = k_range_of_bits(exponent, kernel.low_bits, kernel.high_bits);
    add(exponent, reach.first, 0, nullptr);
    add(exponent, reach.last, width - 1, nullptr);
  }
  return windows;
}

std::vector<Window> spread_over_divisors(std::vector<Window> windows, size_t most) {
  if (windows.size() <= most) return windows;
  std::erase_if(windows, [](const Window& window) { return window.divisor == nullptr; });
  most = std::min(most, windows.size());
  for (size_t i = 0; i < most; ++i) windows[i] = windows[(i + 1) * windows.size() / most - 1];
  windows.resize(most);
  return windows;
}

std::string check_divisors_found(std::span<const Window> windows, const SearchResult& result,
                                 const CheckedUnit& checked) {
  for (u32 index = 0; index < windows.size(); ++index) {
    const KnownDivisor* divisor = windows[index].divisor;
    if (divisor == nullptr) continue;
    const SpanFactor place{index, (divisor->k() - windows[index].span.k_first).low64()};
    const bool found = std::any_of(result.matches.begin(), result.matches.end(), [&](const Match& match) {
      return match.offset == place.offset && result.pieces[match.piece].span == index;
    });
    if (!found)
      return fmt::format("it missed the divisor {} of M{}", divisor->q.to_string(), divisor->exponent);
    if (std::binary_search(checked.factors.begin(), checked.factors.end(), place) != divisor->prime) {
      return fmt::format("GMP misjudged whether {} is prime", divisor->q.to_string());
    }
  }
  return {};
}

void search_windows(SearchEngine& engine, WorkUnit unit, std::span<const Window> windows, bool exhaustive,
                    KnownAnswerReport& report) {
  unit.spans.clear();
  for (const Window& window : windows) unit.spans.push_back(window.span);
  const SearchResult result = engine.search(unit);
  if (result.overflowed && windows.size() > 1) {
    search_windows(engine, unit, windows.first(windows.size() / 2), exhaustive, report);
    if (report.failure.empty())
      search_windows(engine, unit, windows.subspan(windows.size() / 2), exhaustive, report);
    return;
  }
  if (result.overflowed && unit.match_bits < 32) {
    ++unit.match_bits;
    return search_windows(engine, unit, windows, exhaustive, report);
  }
  const CheckedUnit checked = check_result(unit, result);
  report.failure = checked.passed() ? check_divisors_found(windows, result, checked) : checked.failure;
  if (report.failure.empty() && exhaustive) report.failure = compare_with_plain_search(unit, result);
  for (const Piece& piece : result.pieces) {
    if (report.failure.empty() && piece.kernel->name != unit.kernel->name)
      report.failure = "another kernel ran";
  }
  report.residues += checked.recomputed;
  for (const Window& window : windows) report.divisors += window.divisor != nullptr;
}

}  // namespace

std::span<const KnownDivisor> known_divisors() {
  static const std::vector<KnownDivisor> divisors = parse_known_divisors();
  return divisors;
}

Span window_around(const KnownDivisor& divisor, u64 draw) {
  constexpr u64 kWidth = 24;
  const KRange level = k_range_of_bits(divisor.exponent, divisor.q.bit_width() - 1, divisor.q.bit_width());
  const UInt256 first = divisor.k() - std::min<UInt256>(draw % kWidth, divisor.k() - level.first);
  return {divisor.exponent, first, std::min<UInt256>(kWidth, level.last - first + 1).low64()};
}

std::string check_known_spans(const WorkUnit& unit, const SearchResult& result) {
  for (size_t index = unit.asked_spans().size(); index < unit.spans.size(); ++index) {
    const Span& span = unit.spans[index];
    for (const KnownDivisor& divisor : known_divisors()) {
      if (divisor.exponent != span.exponent || divisor.k() - span.k_first >= span.count) continue;
      const auto is_it = [&](const Match& match) {
        return result.pieces[match.piece].span == index && span.k_first + match.offset == divisor.k();
      };
      if (std::ranges::none_of(result.matches, is_it)) {
        return fmt::format("it missed the known divisor {} of M{}", divisor.q.to_string(), divisor.exponent);
      }
    }
  }
  return {};
}

KnownAnswerReport test_known_answers(SearchEngine& engine, const KernelSpec& kernel, u64 window,
                                     size_t most_windows) {
  const bool exhaustive = window <= kExhaustiveWindow;
  // A wide window gives a handful of near misses.
  const unsigned match_bits = exhaustive ? 0 : std::min<unsigned>(std::bit_width(window) - 7, 32);
  KnownAnswerReport report;
  search_windows(engine, {.kernel = &kernel, .match_bits = match_bits, .sample_seed = window},
                 spread_over_divisors(windows_for(kernel, window), most_windows), exhaustive, report);
  return report;
}

KnownAnswerReport test_known_points(SearchEngine& engine, const KernelSpec& kernel) {
  WorkUnit unit{.kernel = &kernel};
  for (const FormPoint& point : known_points()) {
    if (!kernel.reaches(point.q().bit_width())) continue;
    unit.runs.push_back(run_at_known_point(point));
    unit.runs.back().match_bits = 3;
  }
  const CheckedUnit checked = check_result(unit, engine.search(unit));
  return {checked.failure, unit.runs.size(), checked.recomputed};
}

}  // namespace mersenne
