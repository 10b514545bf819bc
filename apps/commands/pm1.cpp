// `pm1`: Pollard's P-1 on each exponent.

#include <cmath>

#include "apps/command.h"
#include "apps/options/devices.h"
#include "apps/options/exponents.h"
#include "apps/options/ledger.h"
#include "apps/options/scanner.h"
#include "apps/runs/factoring_list.h"
#include "core/factoring/pm1/bounds.h"
#include "core/factoring/pm1/pm1_job.h"
#include "core/ledger/standing.h"

namespace mersenne {
namespace {

int run_pm1(const Arguments& arguments, const RunContext& context, LongRun& run) {
  const std::optional<Pm1Bounds> given_bounds = bounds_from(arguments, B2BelowB1::MeansNoStage2);
  FactoringList list{exponent_list_from(arguments, context)};
  // Bounds that are chosen grow about as the exponent does.
  list.effort_of = [&](const LedgerEntry& entry) {
    return std::pow(static_cast<double>(entry.exponent), given_bounds ? 1.1 : 2.1);
  };
  list.add_job = [&](const ListedJob& job) {
    const u64 exponent = job.entry.exponent;
    const Pm1Bounds bounds = given_bounds
                                 ? *given_bounds
                                 : best_bounds(exponent, standing_of(job.entry).bits, 1,
                                               stage_2_room(*job.jobs.device_for(exponent), exponent))
                                       .bounds;
    job.jobs.add(
        Pm1Order{{.exponent = exponent, .bounds = bounds, .is_chosen = !given_bounds},
                 [job](const Pm1Result& result) { job.deliver_divisors(result.bounds, result.found); }});
  };
  return run_factoring_list(list, arguments, context, run);
}

const CommandRegistration kPm1Command({
    .name = "pm1",
    .summary = "Looks for factors by Pollard's P-1",
    .operands = {.usage = "[P|FILE...]", .most = kAnyNumber},
    .description = "Finds every prime factor 2kp + 1 whose k is a product of prime powers up to B1 and at "
                   "most one more prime up to B2, if B2 is above B1. It may find others. Prints "
                   "exponent,status,factor,b1,b2, with a row for each.\n"
                   "Factors and bounds go into the ledger. A stopped run resumes, and larger bounds go on "
                   "from saved work.",
    .examples = {"pm1 2689 --b1 300 --b2 2000", "pm1 survivors.csv --memory 6GB"},
    .options = {{"Bounds",
                 {{"b1", "N",
                   "The bound of stage 1. By default, both bounds are chosen to save the most time on a "
                   "primality test."},
                  {"b2", "N", "The bound of stage 2. With --b1 alone there is no stage 2."},
                  memory_option()}},
                exponent_options(),
                table_output_options(),
                long_run_options(),
                ledger_options(),
                checkpoint_options(),
                device_options()},
    .run = as_long_run(run_pm1),
});

}  // namespace
}  // namespace mersenne
