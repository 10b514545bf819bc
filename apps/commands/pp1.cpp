// `pp1`: Williams's P+1 on each exponent.

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "apps/command.h"
#include "apps/options/devices.h"
#include "apps/options/exponents.h"
#include "apps/options/ledger.h"
#include "apps/options/scanner.h"
#include "apps/runs/factoring_list.h"
#include "core/base/text.h"
#include "core/factoring/pp1/pp1_job.h"
#include "core/io/input/text/typed_number.h"

namespace mersenne {
namespace {

Pp1Start start_from(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("start");
  if (!text) return {};
  const std::vector<std::string> parts = split_at('/', *text);
  if (parts.size() > 2) throw UsageError(fmt::format("--start: '{}' is not A/B, as in --start 6/5", *text));
  const u64 numerator = parse_u64(parts.front(), "--start");
  const u64 denominator = parts.size() == 2 ? parse_u64(parts.back(), "--start", 1) : 1;
  const u64 common = std::gcd(numerator, denominator);
  if (denominator == common && numerator / common <= 2)
    throw UsageError(fmt::format("--start: the Lucas values of {} repeat at once, and find nothing", *text));
  return {numerator / common, denominator / common};
}

int run_pp1(const Arguments& arguments, const RunContext& context, LongRun& run) {
  const std::optional<Pm1Bounds> bounds = bounds_from(arguments, B2BelowB1::IsRefused);
  if (!bounds) throw UsageError("pp1 needs --b1, as in --b1 1e6 --b2 1e8");
  const Pp1Start start = start_from(arguments);
  FactoringList list{exponent_list_from(arguments, context)};
  list.effort_of = [](const LedgerEntry& entry) {
    return std::pow(static_cast<double>(entry.exponent), 1.1);
  };
  list.add_job = [&](const ListedJob& job) {
    job.jobs.add(Pp1Order{{job.entry.exponent, *bounds, start}, [job](const Pp1Result& result) {
                            job.deliver_divisors(result.bounds, result.found);
                          }});
  };
  return run_factoring_list(list, arguments, context, run);
}

const CommandRegistration kPp1Command({
    .name = "pp1",
    .summary = "Looks for factors by Williams's P+1",
    .operands = {.usage = "[P|FILE...]", .most = kAnyNumber},
    .description =
        "Finds a prime factor q if q + 1 is a product of prime powers up to B1 and at most one more prime up "
        "to B2. Each value of --start works for half of all factors, and finds the others only if q - 1 is "
        "such a product. Prints exponent,status,factor,b1,b2, with a row for each.\n"
        "Factors and bounds go into the ledger, and a stopped run resumes.",
    .examples = {"pp1 5573 --b1 1000 --start 6/5", "pp1 --range 5000:6000 --b1 1e6 --b2 1e9"},
    .options = {{"Bounds",
                 {{"b1", "N", "The bound of stage 1. Required."},
                  {"b2", "N", "The bound of stage 2. With --b1 alone there is no stage 2."},
                  {"start", "A/B",
                   "The fraction that the method begins from. The default, 2/7, works for a q that is 2 "
                   "modulo 3, and 6/5 for one that is 3 modulo 4."},
                  memory_option()}},
                exponent_options(),
                table_output_options(),
                long_run_options(),
                ledger_options(),
                checkpoint_options(),
                device_options()},
    .run = as_long_run(run_pp1),
});

}  // namespace
}  // namespace mersenne
