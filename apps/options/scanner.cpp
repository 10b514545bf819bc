#include "apps/options/scanner.h"

#include "apps/options/devices.h"
#include "apps/options/ledger.h"
#include "apps/options/output.h"

namespace mersenne {
namespace {

CheckpointSettings checkpoint_settings_from(const Arguments& arguments) {
  CheckpointSettings settings;
  if (auto ledger = ledger_path(arguments)) settings.folder = ledger->replace_extension("checkpoints");
  if (const auto folder = folder_from(arguments, "checkpoints")) settings.folder = *folder;
  settings.seconds = arguments.number("checkpoint-seconds");
  if (settings.seconds && settings.folder.empty()) {
    throw UsageError("--checkpoint-seconds: under --no-db nothing is saved without --checkpoints DIR");
  }
  return settings;
}

}  // namespace

OptionGroup checkpoint_options() {
  return {
      "Checkpoints of primality tests",
      {{"checkpoints", "DIR",
        "Keep them here. Default: beside the ledger, as mersenne-scan.checkpoints; none under --no-db."},
       {"checkpoint-seconds", "N", "Save this often. Default: from 5 to 600, by the size of the exponent."}}};
}

ScannerSettings scanner_settings_from(const Arguments& arguments, const RunContext& context) {
  return {devices_from(arguments, context), ledger_path(arguments), checkpoint_settings_from(arguments)};
}

}  // namespace mersenne
