#include "apps/legacy/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "apps/console.h"
#include "apps/runs/watched_scan.h"
#include "core/base/errors.h"
#include "core/base/notice.h"
#include "core/compat/legacy/cycle_table.h"
#include "core/compat/legacy/legacy_exponents.h"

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

void prepare_cycle_table(const std::filesystem::path& path, NumberEngine& engine) {
  const CycleTableChange change = update_cycle_table(path, engine);
  if (change.wrong > 0)
    notice(fmt::format("{} held {}, now put right", path.native(), counted(change.wrong, "wrong cycle")));
  if (change.added > 0) {
    inform(fmt::format("{} the cycle table {} on {}: {}", change.kept == 0 ? "made" : "completed",
                       path.native(), engine.name(), counted(change.added, "new cycle")));
  }
}

}  // namespace

std::unique_ptr<ExponentSource> legacy_exponents(const LegacySettings& settings) {
  const auto& file = settings.exponent_file;
  std::error_code error;
  const bool test_lacks_file = settings.test && file && file != "-" && !std::filesystem::exists(*file, error);
  u64 first =
      std::max<u64>(2, settings.first_exponent.value_or(file || settings.test ? 2 : kDefaultFirstExponent));
  if (test_lacks_file || (settings.test && !file && !settings.first_exponent)) {
    first = std::max(first, kFirstTestExponent);
    inform(fmt::format("{}: the test takes {} from {}",
                       file ? *file + " is missing" : "no --filter-p or --prime",
                       settings.bit_increment && !file ? "the bit increment" : "consecutive primes", first));
  }
  const u64 last = std::min(settings.last_exponent.value_or(kExponentLimit), kExponentLimit - 1);
  if (last < first)
    throw UsageError(fmt::format("--max-prime={} is below the first exponent (--prime), {}", last, first));

  const u64 reached = settings.last_exponent && !file ? last : first;
  settings.depth_for(reached).range_for(reached);  // a depth past the limit is refused now

  if (file && !test_lacks_file)
    return distinct_exponents(exponents_from_file(*file, settings.exponent_column), first, last);
  return settings.bit_increment && !file ? exponents_by_bit_increment(first, last)
                                         : exponents_from_range(first, last);
}

void run_legacy_scan(const LegacySettings& settings, ExponentSource& exponents, RowSink& sink,
                     const ScanServices& services) {
  prepare_cycle_table(settings.cycle_table, *services.cycles);
  LegacyQuestions questions(settings, exponents);
  const ScanRequest request{.cycles_limit = settings.mode == "divisor" ? kCycleTableLimit : 0,
                            .confirm_order = settings.confirm_order,
                            .threads = settings.threads};
  run_watched_scan(questions, sink, request, services);
}

}  // namespace mersenne
