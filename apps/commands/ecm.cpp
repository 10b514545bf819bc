// `ecm`: elliptic curves on each exponent.

#include <fmt/format.h>

#include <atomic>
#include <cmath>

#include "apps/command.h"
#include "apps/options/devices.h"
#include "apps/options/exponents.h"
#include "apps/options/ledger.h"
#include "apps/options/scanner.h"
#include "apps/options/shard.h"
#include "apps/runs/factoring_list.h"
#include "core/base/counts.h"
#include "core/base/text.h"
#include "core/factoring/ecm/curve_placement.h"
#include "core/io/input/text/typed_number.h"
#include "core/math/number_engine.h"
#include "core/system/paths.h"

namespace mersenne {
namespace {

std::optional<CurveName> first_curve_from(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("sigma");
  if (!text) return std::nullopt;
  const std::vector<std::string> parts = split_at(':', *text);
  if (parts.size() > 2 || (parts.size() == 2 && parts.front() != "0" && parts.front() != "3"))
    throw UsageError(fmt::format("--sigma: '{}' is neither 0:N, one of Suyama's curves, nor 3:N", *text));
  CurveName curve{parts.size() == 2 && parts.front() == "3" ? CurveKind::Param3 : CurveKind::Suyama};
  curve.sigma = parse_u64(parts.back(), "--sigma", 0, curve.last_sigma_of_kind());
  if (curve.sigma < curve.first_sigma_of_kind()) {
    throw UsageError(fmt::format("--sigma: curves of that kind begin at {}, as some below it are singular",
                                 curve.first_sigma_of_kind()));
  }
  return curve;
}

CurveGoal goal_from(const Arguments& arguments) {
  arguments.refuse_together("digits", "b1");
  const Shard shard = shard_from(arguments);
  CurveGoal goal{.digits = arguments.number("digits", 1, kEcmLevels.back().digits),
                 .b2 = arguments.number("b2", 1, kLargestB2),
                 .curves = arguments.number("curves", 1, kMostCurves),
                 .first = first_curve_from(arguments),
                 .shard = shard.index,
                 .shards = shard.count};
  if (const std::optional<Pm1Bounds> bounds = bounds_from(arguments, B2BelowB1::IsRefused))
    goal.b1 = bounds->b1;
  return goal;
}

// It is made now, so that one which cannot be written shows before the work.
std::filesystem::path save_file_from(const Arguments& arguments) {
  const std::optional<std::string> file = arguments.text("save");
  if (!file) return {};
  refuse_to_destroy(*file, "--save", arguments);
  if (const auto out = arguments.text("out"); out && real_path(*out) == real_path(*file))
    throw UsageError("--save and --out name the same file");
  try {
    append_durably(*file, "");
  } catch (const Fault& fault) {
    throw UsageError(fmt::format("--save: {}", fault.what()));
  }
  return *file;
}

std::string ecm_rows(const TableText& table, u64 exponent, const EcmResult& result) {
  std::string rows;
  const auto add = [&](std::string_view status, const std::string& factor, const std::string& sigma) {
    rows += table.row({exponent, status, factor, result.bounds.b1, result.bounds.b2, result.curves, sigma});
  };
  for (const CurveFind& find : result.found) add("factored", find.prime.get_str(), find.curve.text());
  if (rows.empty()) add("no-factor", "", "");
  return rows;
}

int run_ecm(const Arguments& arguments, const RunContext& context, LongRun& run) {
  EcmRequest request{.goal = goal_from(arguments), .memory_bytes = memory_from(arguments)};
  // Shards share out each exponent's curves, and not the exponents.
  FactoringList list{.exponents = exponent_list_from(arguments.without("shard"), context),
                     .columns = {"exponent", "status", "factor", "b1", "b2", "curves", "sigma"}};
  for (const u64 exponent : list.exponents) {
    request.exponent = exponent;
    if (is_prime(exponent)) validate_curves(request);
  }
  request.save_file = save_file_from(arguments);
  list.effort_of = [&](const LedgerEntry& entry) {
    return std::pow(static_cast<double>(entry.exponent), 1.1) * request.goal.resolved(entry).effort_left({});
  };
  std::atomic<u64> resting_on_imports = 0;
  list.add_job = [&](const ListedJob& job) {
    request.exponent = job.entry.exponent;
    add_ecm_job(job.jobs, job.devices, job.entry,
                {request, [job, &resting_on_imports](const EcmResult& result) {
                   resting_on_imports += result.rests_on_imports ? 1 : 0;
                   job.deliver(ecm_rows(job.table, job.entry.exponent, result), !result.found.empty());
                 }});
  };
  const int status = run_factoring_list(list, arguments, context, run);
  if (resting_on_imports > 0) {
    context.log.notice(
        fmt::format("no curve ran for {}, where no-factor rests on imported counts of curves, which are "
                    "unverified; --curves N runs your own",
                    counted(resting_on_imports, "exponent")));
  }
  return status;
}

const CommandRegistration kEcmCommand({
    .name = "ecm",
    .summary = "Looks for factors with elliptic curves",
    .operands = {.usage = "[P|FILE...]", .most = kAnyNumber},
    .description = "Runs curves on what the known factors leave of each 2^p - 1, until one finds a factor. "
                   "The curves come in levels, each of which finds most factors of one size: 20 digits, 25 "
                   "digits, and so on. With no option, it finishes the first level that is not complete. "
                   "Prints exponent,status,factor,b1,b2,curves,sigma, with a row for each new factor.\n"
                   "The ledger keeps which curves have run, so a repeated command resumes. Imported curves "
                   "count toward a level too.",
    .examples = {"ecm 137", "ecm --range 5000:6000 --digits 30",
                 "ecm 137 --b1 2000 --b2 2e5 --sigma 3:311860710"},
    .options =
        {{"Curves",
          {{"digits", "D", "Run all levels up to the one for factors of D digits."},
           {"b1", "N", "The bound of stage 1. A larger one suits larger factors."},
           {"b2", "N",
            "The bound of stage 2, which is left out if this equals --b1. Default: the one that pays best."},
           {"curves", "N",
            "Run until the ledger has this many curves of our own with these bounds. Default: as in the "
            "nearest level, or 1 with --sigma."},
           {"sigma", "KIND:N",
            "The first curve, as GMP-ECM names it: 0:N or 3:N. Further curves count up from N, and run even "
            "if the ledger has them. Default: a random one."},
           {"save", "FILE", "Append the result of each curve's stage 1 to FILE, for GMP-ECM's -resume."},
           {"shard", "I/N", "Cut each exponent's curves into N shares, and run share I, counted from 0."},
           memory_option()}},
         exponent_options(),
         table_output_options(),
         long_run_options(),
         ledger_options(),
         checkpoint_options(),
         device_options()},
    .run = as_long_run(run_ecm),
});

}  // namespace
}  // namespace mersenne
