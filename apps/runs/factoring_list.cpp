#include "apps/runs/factoring_list.h"

#include <fmt/format.h>

#include "core/base/counts.h"
#include "core/factoring/stage2/stage_2.h"
#include "core/math/number_engine.h"
#include "core/primality/test_request.h"

namespace mersenne {

std::optional<Pm1Bounds> bounds_from(const Arguments& arguments, B2BelowB1 low_b2) {
  const std::optional<u64> b1 = arguments.number("b1", 1, kLargestB1);
  const std::optional<u64> b2 = arguments.number("b2", 1, kLargestB2);
  if (b2 && !b1) throw UsageError("--b2 needs --b1");
  if (!b1) return std::nullopt;
  if (b2 && *b2 < *b1 && low_b2 == B2BelowB1::IsRefused)
    throw UsageError("--b2 is below --b1; for stage 1 alone, make them equal");
  return Pm1Bounds{*b1, std::max(*b1, b2.value_or(0))};
}

RowsInOrder::RowsInOrder(const Arguments& arguments, const RunContext& context,
                         std::vector<std::string_view> columns)
    : output_(arguments, context),
      table_(std::move(columns), arguments.text("format") == "jsonl"),
      heading_(table_.heading()) {}

void RowsInOrder::put(size_t place, std::string rows) {
  const std::lock_guard lock(mutex_);
  waiting_[place] = std::move(rows);
  for (; waiting_.contains(written_); ++written_)
    output_.write(std::exchange(heading_, {}) + waiting_.extract(written_).mapped());
}

void RowsInOrder::commit() {
  output_.write(std::exchange(heading_, {}));
  output_.commit();
}

int run_factoring_list(const FactoringList& list, const Arguments& arguments, const RunContext& context,
                       LongRun& run) {
  const Stopwatch stopwatch;
  for (const u64 exponent : list.exponents) validate({exponent});
  RowsInOrder rows(arguments, context, list.columns);
  Scanner& scanner = run.open_scanner(arguments);
  const auto entry_of = [&](u64 exponent) {
    return scanner.ledger() != nullptr ? scanner.ledger()->look_up(exponent)
                                       : LedgerEntry{.exponent = exponent};
  };
  Progress& progress = command_progress();
  for (const u64 exponent : list.exponents)
    progress.expect_job(exponent, is_prime(exponent) ? list.effort_of(entry_of(exponent)) : 0);

  std::atomic<u64> factored = 0;
  JobRunner jobs(scanner.jobs(), {.on_progress = progress.job_handler()});
  for (size_t place = 0; place < list.exponents.size(); ++place) {
    const u64 exponent = list.exponents[place];
    const auto deliver = [&, place, exponent](std::string text, bool found) {
      progress.end_job(exponent);
      factored += found ? 1 : 0;
      rows.put(place, std::move(text));
    };
    if (is_prime(exponent)) {
      list.add_job({entry_of(exponent), jobs, scanner.devices(), rows.table(), deliver});
    } else {
      deliver(rows.table().row({exponent, name_of(Status::CompositeExponent)}), false);
    }
  }
  jobs.wait();
  rows.commit();
  run.finish();
  context.log.inform(fmt::format("{} in {}: {} factored", counted(list.exponents.size(), "exponent"),
                                 duration_text(stopwatch.seconds()), grouped(factored)));
  return 0;
}

void ListedJob::deliver_divisors(const Pm1Bounds& bounds, const Divisors& found) const {
  std::string rows;
  const auto add = [&](std::string_view status, const std::string& factor) {
    rows += table.row({entry.exponent, status, factor, bounds.b1, bounds.b2});
  };
  for (const mpz_class& prime : found.primes) add("factored", prime.get_str());
  for (const mpz_class& divisor : found.unsplit) add("divisor", divisor.get_str());
  const bool has_divisor = !rows.empty();
  if (!has_divisor) add("no-factor", "");
  deliver(std::move(rows), has_divisor);
}

}  // namespace mersenne
