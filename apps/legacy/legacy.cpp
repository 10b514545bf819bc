#include "apps/legacy/legacy.h"

#include <fmt/core.h>

#include <algorithm>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/help.h"
#include "apps/legacy/flags.h"
#include "apps/legacy/job.h"
#include "apps/legacy/stages.h"
#include "apps/legacy/test_mode.h"
#include "apps/options/ledger.h"
#include "apps/spelling.h"
#include "core/base/errors.h"
#include "core/base/notice.h"
#include "core/compat/legacy/legacy_exponents.h"
#include "core/system/stop.h"

namespace mersenne {
namespace {

std::string k_range_text(const KRange& range) {
  return range.first.to_string() + ':' + range.last.to_string();
}

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char character : text)
    word += character == '\'' ? std::string(R"('\'')") : std::string(1, character);
  return word + "'";
}

void tell_what_differs(const Arguments& flags, const LegacySettings& settings,
                       std::vector<std::string> effectless) {
  const bool by_table = settings.mode == "divisor";
  for (const char* name : {"min-k", "max-k", "residue-max-k"}) {
    if (by_table && flags.has(name)) effectless.push_back(fmt::format("--{}", name));
  }
  if (!by_table && flags.has("divisor-cycles-limit")) effectless.emplace_back("--divisor-cycles-limit");
  if (!effectless.empty()) inform("these have no effect on the work here: " + listed(effectless, "and"));

  if (flags.has("bydivisor-k-increment") || flags.has("bydivisor-special-range")) {
    inform("every k is searched: --bydivisor-k-increment and --bydivisor-special-range do not sample here");
  }
  if (settings.mode == "bydivisor") {
    inform(fmt::format("bydivisor has an end here: it searches k from {} to {} (--min-k, --max-k)",
                       settings.k_range.first.to_string(), settings.k_range.last.to_string()));
  }
  if (settings.filters.any()) {
    notice(
        "warning: the skip filters have no mathematical basis, and drop Mersenne primes such as p = 17 and "
        "p = 521; a skipped exponent gets no row, and is not eliminated");
  }
}

// The file does not say who wrote a row, or how far it was searched. The ledger knows ours.
u64 count_unvouched(const LegacySettings& settings, std::span<const u64> survivors, Ledger* ledger) {
  if (ledger == nullptr) return survivors.size();
  constexpr size_t kBatch = 16'384;
  u64 count = 0;
  for (size_t at = 0; at < survivors.size(); at += kBatch) {
    throw_if_stop_requested();
    const auto batch = survivors.subspan(at, std::min(kBatch, survivors.size() - at));
    const std::vector<LedgerEntry> entries = ledger->look_up(batch);
    for (size_t i = 0; i < batch.size(); ++i) {
      const KRange asked = settings.depth_for(batch[i]).range_for(batch[i]);
      const bool searched = asked.empty() || entries[i].searched.covers(asked) || entries[i].proved_prime();
      if (!searched || (!entries[i].factor_ks.empty() && asked.contains(entries[i].factor_ks.front())))
        ++count;
    }
  }
  return count;
}

void tell_of_earlier_rows(const LegacySettings& settings, ResultsFile& results, Ledger* ledger) {
  const std::string& name = results.path().native();
  if (results.earlier_rows() == 0) return inform("results go to " + name);
  inform(fmt::format("continuing {}, which has {}", name, counted(results.earlier_rows(), "row")));
  if (results.false_divisors() > 0) {
    notice(fmt::format(
        "warning: that file lists {} that GMP does not confirm. `{} scan {}` searches those exponents again",
        counted(results.false_divisors(), "divisor"), kProgramName, shell_word(name)));
  }
  if (const u64 unvouched = count_unvouched(settings, results.take_earlier_survivors(), ledger)) {
    notice(
        fmt::format("warning: the ledger does not vouch for {} in that file at this depth. "
                    "EvenPerfectBitScanner's survivors were "
                    "searched unsoundly, and never enter the ledger. To search them again: {} scan {}{}",
                    counted(unvouched, "survivor"), kProgramName, shell_word(name),
                    settings.mode == "divisor" ? "" : " --k " + k_range_text(settings.k_range)));
  }
}

// An exponent that has a row is never searched again, so what a kill kept from the ledger would be missing
// there for good.
class LedgerFirst : public RowSink {
 public:
  LedgerFirst(Ledger* ledger, RowSink& sink) : ledger_(ledger), sink_(sink) {}

  void write(std::span<const Row> rows) override {
    if (ledger_ != nullptr) ledger_->commit();
    sink_.write(rows);
  }

 private:
  Ledger* ledger_;
  RowSink& sink_;
};

void make_results_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error)
    throw UsageError(fmt::format("--results-dir: cannot create {}: {}", folder.native(), error.message()));
}

}  // namespace

int run_legacy_command_line(const std::vector<std::string>& words) {
  const Arguments flags = parse_legacy_flags(words);
  if (flags.has("help") || flags.has("version")) {
    print(flags.has("help") ? legacy_help() : version_line());
    return 0;
  }
  set_quiet(flags.has("quiet"));
  const LegacySettings settings(flags);
  tell_what_differs(flags, settings, flags_without_effect(flags));
  auto exponents = legacy_exponents(settings);
  LegacyStages stages(settings, flags);

  make_results_folder(settings.results_path.parent_path());
  const auto ledger = open_ledger(flags);
  ResultsFile results(settings.results_path);
  tell_of_earlier_rows(settings, results, ledger.get());

  if (settings.test) return run_test_mode(settings, *exponents, results, stages.services(ledger.get()));
  exponents = exponents_where(std::move(exponents), [&](u64 exponent) { return !results.held(exponent); });
  LedgerFirst sink(ledger.get(), results);
  run_legacy_scan(settings, *exponents, sink, stages.services(ledger.get()));
  return 0;
}

}  // namespace mersenne
