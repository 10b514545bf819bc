#include "core/compat/legacy/test_mode.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/stopwatch.h"
#include "core/compat/legacy/legacy_exponents.h"
#include "core/compat/legacy/row_check.h"

namespace mersenne {
namespace {

constexpr u64 kExponentsPerThread = 3;
constexpr u64 kMostTestThreads = 1'000'000;  // the rows wait in memory
// The k that GMP tries again: about a second's worth in all, within these bounds for each row.
constexpr u64 kKToTryInAll = u64{1} << 22;
constexpr u64 kFewestKToTry = 16;
constexpr u64 kMostKToTry = 10'000;

struct KeptRows : RowSink {
  void write(std::span<const Row> more) override { rows.insert(rows.end(), more.begin(), more.end()); }
  std::vector<Row> rows;
};

void check_rows(const LegacySettings& settings, const std::vector<u64>& exponents,
                const std::vector<Row>& rows, const std::stop_token& stop) {
  if (!std::equal(exponents.begin(), exponents.end(), rows.begin(), rows.end(),
                  [](u64 exponent, const Row& row) { return exponent == row.exponent; })) {
    throw Fault("the rows are not those of the exponents that were given");
  }
  const u64 k_to_try = std::clamp(kKToTryInAll / rows.size(), kFewestKToTry, kMostKToTry);
  for (const Row& row : rows) {
    throw_if_stopped(stop);
    if (row.status == Status::Skipped && settings.filters.skips(row.exponent)) continue;
    const std::string problem = check_row(row, settings.range_for(row.exponent), k_to_try);
    if (!problem.empty())
      throw Fault(fmt::format("wrong row for the exponent {}: {}", row.exponent, problem));
  }
}

void record_rows(const LegacySettings& settings, const std::vector<Row>& rows, Ledger& ledger) {
  std::vector<SearchedRange> searched;
  std::vector<FoundFactor> factors;
  for (const Row& row : rows) {
    if (row.status == Status::Skipped || row.status == Status::CompositeExponent) continue;
    searched.push_back({row.exponent, row.has_range() ? row.range : settings.range_for(row.exponent)});
    if (row.status == Status::Factored) factors.push_back({row.exponent, row.range.last});
  }
  ledger.record(searched, factors);
  ledger.commit();
}

}  // namespace

void run_test_mode(Scanner& scanner, const LegacySettings& settings, ExponentSource& exponents,
                   ResultsFile& results, const ScanCall& scan,
                   const std::function<void(double seconds)>& on_timed) {
  if (settings.threads > kMostTestThreads) {
    throw UsageError(fmt::format("--threads: --test takes at most {}", kMostTestThreads));
  }
  const std::vector<u64> chosen = first_exponents(exponents, kExponentsPerThread * settings.threads);
  if (std::ranges::all_of(chosen, [&](u64 exponent) { return settings.filters.skips(exponent); }))
    throw UsageError(
        "--test has no exponent to run: see --filter-p, --prime, --max-prime and the skip filters");

  KeptRows kept;
  const Stopwatch stopwatch;
  scan_legacy_exponents(scanner, settings, *exponents_from_list(chosen), kept, scan);
  on_timed(stopwatch.seconds());

  check_rows(settings, chosen, kept.rows, scanner.context().stop);
  if (scanner.ledger() != nullptr) record_rows(settings, kept.rows, *scanner.ledger());
  std::erase_if(kept.rows, [&](const Row& row) { return results.held(row.exponent); });
  results.write(kept.rows);
}

}  // namespace mersenne
