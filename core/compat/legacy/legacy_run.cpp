#include "core/compat/legacy/legacy_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/counts.h"
#include "core/compat/legacy/cycle_table.h"
#include "core/compat/legacy/legacy_exponents.h"
#include "core/ledger/standing.h"

namespace mersenne {
namespace {

constexpr u64 kDefaultFirstExponent = 136'279'841;
constexpr u64 kFirstTestExponent = 31;

class LegacyQuestions : public QuestionSource {
 public:
  LegacyQuestions(const LegacySettings& settings, ExponentSource& exponents)
      : settings_(settings), exponents_(exponents) {}

  std::size_t read(std::span<Question> questions) override {
    batch_.resize(questions.size());
    const std::size_t count = exponents_.read(batch_);
    for (std::size_t i = 0; i < count; ++i) {
      const u64 exponent = batch_[i].exponent;
      questions[i] = {exponent, settings_.filters.skips(exponent), settings_.depth_for(exponent)};
    }
    return count;
  }

  std::optional<double> share_read() const override {
    const bool endless = !settings_.exponent_file && !settings_.last_exponent && !settings_.test;
    return endless ? std::nullopt : exponents_.share_read();
  }

 private:
  const LegacySettings& settings_;
  ExponentSource& exponents_;
  std::vector<InputExponent> batch_;
};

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

void prepare_cycle_table(const std::filesystem::path& path, NumberEngine& engine, const Log& log) {
  const CycleTableChange change = update_cycle_table(path, engine);
  if (change.wrong > 0)
    log.notice(fmt::format("{} held {}, now put right", path.string(), counted(change.wrong, "wrong cycle")));
  if (change.added > 0) {
    log.inform(fmt::format("{} the cycle table {} on {}: {}", change.kept == 0 ? "made" : "completed",
                           path.string(), engine.name(), counted(change.added, "new cycle")));
  }
}

}  // namespace

std::unique_ptr<ExponentSource> legacy_exponents(const LegacySettings& settings, const RunContext& context) {
  const auto& file = settings.exponent_file;
  std::error_code error;
  const bool test_lacks_file = settings.test && file && file != "-" && !std::filesystem::exists(*file, error);
  u64 first =
      std::max<u64>(2, settings.first_exponent.value_or(file || settings.test ? 2 : kDefaultFirstExponent));
  if (test_lacks_file || (settings.test && !file && !settings.first_exponent)) {
    first = std::max(first, kFirstTestExponent);
    context.log.inform(fmt::format(
        "{}: the test takes {} from {}", file ? *file + " is missing" : "no --filter-p or --prime",
        settings.bit_increment && !file ? "the bit increment" : "consecutive primes", first));
  }
  const u64 last = std::min(settings.last_exponent.value_or(kExponentLimit), kExponentLimit - 1);
  if (last < first)
    throw UsageError(fmt::format("--max-prime={} is below the first exponent (--prime), {}", last, first));

  const u64 reached = settings.last_exponent && !file ? last : first;
  settings.range_for(reached);  // a depth past the limit is refused now

  if (file && !test_lacks_file)
    return distinct_exponents(exponents_from_file(*file, settings.exponent_column, context), first, last,
                              context.stop);
  return settings.bit_increment && !file ? exponents_by_bit_increment(first, last)
                                         : exponents_from_range(first, last);
}

u64 count_unvouched(Scanner& scanner, const LegacySettings& settings, std::span<const u64> survivors) {
  Ledger* const ledger = scanner.ledger();
  if (ledger == nullptr) return survivors.size();
  constexpr size_t kBatch = 16'384;
  u64 count = 0;
  for (size_t at = 0; at < survivors.size(); at += kBatch) {
    throw_if_stopped(scanner.context().stop);
    const auto batch = survivors.subspan(at, std::min(kBatch, survivors.size() - at));
    const std::vector<LedgerEntry> entries = ledger->look_up(batch);
    for (size_t i = 0; i < batch.size(); ++i) {
      const KRange asked = settings.range_for(batch[i]);
      const bool searched = asked.empty() || entries[i].searched.covers(asked) ||
                            standing_of(entries[i]).status == Status::Prime;
      if (!searched || (!entries[i].factor_ks.empty() && asked.contains(entries[i].factor_ks.front())))
        ++count;
    }
  }
  return count;
}

void scan_legacy_exponents(Scanner& scanner, const LegacySettings& settings, ExponentSource& exponents,
                           RowSink& sink, const ScanCall& scan) {
  prepare_cycle_table(settings.cycle_table, *scanner.devices().number_engine(settings.cycle_device),
                      scanner.context().log);
  LegacyQuestions questions(settings, exponents);
  scan(
      questions, sink,
      {.cycles_limit = settings.mode == "divisor" ? kCycleTableLimit : 0,
       .confirm_order = settings.confirm_order},
      {.prove = settings.mode == "lucas",
       .use_ledger = !settings.test,
       .placements = {.search = settings.search_device,
                      .primality = settings.primality_device,
                      .cycles = settings.cycle_device,
                      .orders = settings.order_device,
                      .tests = settings.search_device == Placement::Cpu ? Placement::Cpu : Placement::Auto}});
}

void continue_results(Scanner& scanner, const LegacySettings& settings,
                      std::unique_ptr<ExponentSource> exponents, ResultsFile& results, const ScanCall& scan) {
  exponents = exponents_where(
      std::move(exponents), [&](u64 exponent) { return !results.held(exponent); }, scanner.context().stop);
  LedgerFirst sink(scanner.ledger(), results);
  scan_legacy_exponents(scanner, settings, *exponents, sink, scan);
}

}  // namespace mersenne
