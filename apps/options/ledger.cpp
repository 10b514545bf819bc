#include "apps/options/ledger.h"

namespace mersenne {

OptionGroup ledger_file_options() {
  return {"Ledger",
          {{"db", "FILE",
            "The ledger of finished work. Default: mersenne-scan.db in the current folder, or for `work` in "
            "DIR."}}};
}

OptionGroup ledger_options() {
  OptionGroup group = ledger_file_options();
  group.options.push_back({"no-db", "", "Read and keep no ledger: an interrupted run starts over."});
  return group;
}

std::optional<std::filesystem::path> ledger_path(const Arguments& arguments) {
  arguments.refuse_together("db", "no-db");
  if (arguments.has("no-db")) return std::nullopt;
  return arguments.text("db").value_or(kDefaultLedger);
}

}  // namespace mersenne
