// `export`: what the ledger knows, in the columns of a scan.
#include <bitset>

#include "apps/command.h"
#include "apps/options/interval.h"
#include "apps/options/ledger.h"
#include "apps/options/output.h"
#include "apps/spelling.h"
#include "core/base/text.h"
#include "core/ledger/ledger_reader.h"
#include "core/tools/report/entry_rows.h"

namespace mersenne {
namespace {

constexpr std::size_t kExportedRowsAWrite = 16384;

OptionGroup export_selection_options() {
  return {"Selection",
          {{"range", "A:B", "Only the exponents from A to B."},
           {.name = "status",
            .value = "STATUS,...",
            .help = "Only rows that are factored, no-factor, prime or composite.",
            .list = true}}};
}

std::bitset<kStatusCount> exported_statuses(const Arguments& arguments) {
  std::bitset<kStatusCount> wanted;
  const auto list = arguments.text("status");
  if (!list) return wanted.set();
  const std::vector statuses{Status::Factored, Status::NoFactor, Status::Prime, Status::Composite};
  std::vector<std::string> names;
  names.reserve(statuses.size());
  for (const Status status : statuses) names.emplace_back(name_of(status));
  for (const std::string& typed : split_at(',', *list)) {
    const std::string name = choose("--status", typed, names);
    for (const Status status : statuses) {
      if (name == name_of(status)) wanted.set(static_cast<std::size_t>(status));
    }
  }
  return wanted;
}

int run_export(const Arguments& arguments, const RunContext& context) {
  const auto range_text = arguments.text("range");
  const ExponentRange range =
      range_text ? parse_exponent_range(*range_text) : ExponentRange{0, kExponentLimit - 1};
  const std::bitset<kStatusCount> wanted = exported_statuses(arguments);
  const bool one_row_each = arguments.text("format") == "legacy";  // that layout never has an exponent twice
  LedgerReader ledger(*ledger_path(arguments), context);
  RowOutput output(arguments, context.stop);

  std::vector<Row> rows;
  const auto add_rows = [&](const LedgerEntry& entry) {
    if (!wanted[static_cast<std::size_t>(status_of(entry))]) return;
    const std::size_t before = rows.size();
    append_rows(entry, rows);
    if (one_row_each && rows.size() > before) rows.resize(before + 1);
    if (rows.size() < kExportedRowsAWrite) return;
    output.write(rows);
    rows.clear();
  };
  ledger.read_each(add_rows, range.first, range.last);
  output.write(rows);
  output.commit();
  ledger.throw_if_unsound();
  return 0;
}

const CommandRegistration kExportCommand({
    .name = "export",
    .summary = "Prints what the ledger knows, in the columns of a scan",
    .description =
        "Rows ascend by exponent: one for each factor, or else the verdict, or else one for each searched "
        "range. The legacy layout has one row for each exponent, with the smallest known factor.\n"
        "Each factor is checked again first. It works beside a running scan.",
    .examples = {"export --out all.csv", "export --range 138M:139M --status no-factor --format legacy"},
    .options = {export_selection_options(), row_output_options(), ledger_file_options()},
    .run = run_export,
});

}  // namespace
}  // namespace mersenne
