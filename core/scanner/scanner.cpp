#include "core/scanner/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/primality/primality_test.h"
#include "core/search/check/gmp_engine.h"
#include "core/search/pipeline/doubted_units.h"
#include "core/system/durable_file.h"

namespace mersenne {

Scanner::Scanner(ScannerSettings settings, RunContext context)
    : context_(std::move(context)),
      devices_(std::make_shared<DeviceSet>(std::move(settings.devices), context_)),
      gmp_engine_(devices_->as_part_of_the_cpu(std::make_shared<GmpEngine>(devices_->threads()))),
      ledger_(settings.ledger ? std::make_unique<Ledger>(*settings.ledger, context_) : nullptr),
      recheck_progress_(std::move(settings.recheck_progress)),
      jobs_(*devices_, ledger_.get(), std::move(settings.checkpoints), context_) {
  if (recheck_progress_) {
    if (std::error_code ignored; std::filesystem::exists(*recheck_progress_, ignored))
      context_.log.inform(fmt::format("the recheck resumes from {}", recheck_progress_->string()));
    rechecked_ = std::make_unique<Ledger>(*recheck_progress_, context_);
  }
  for (Ledger* const ledger : {ledger_.get(), rechecked_.get()}) {
    if (ledger != nullptr)
      withdrawals_.push_back(withdraw_doubted_units_from(*ledger, *devices_->records(), context_.log));
  }
}

ScanSummary Scanner::scan(QuestionSource& questions, RowSink& sink, ScanRequest request,
                          const ScanOptions& options) {
  if (request.threads == 0 || request.threads > devices_->threads()) request.threads = devices_->threads();
  const Placements& placements = options.placements;
  ScanServices services{
      .engines = devices_->search_engines(placements.search),
      .ledger = options.use_ledger ? ledger_.get() : nullptr,
      .rechecked = rechecked_.get(),
      .context = context_,
      .until = options.until,
      .records = devices_->records(),
      .checker = checker_,
      .primality = devices_->number_engine(placements.primality, request.cycles_limit),
      .cycles = devices_->number_engine(placements.cycles, request.cycles_limit),
      .take_cpu_turn = std::bind_front(&SquaringDevice::take_turn, devices_->cpu().squaring),
      .progress = options.on_progress};
  services.engines.gmp = gmp_engine_;
  if (request.confirm_order)
    services.orders = devices_->number_engine(placements.orders, request.cycles_limit);
  std::atomic<u64> disputed = 0;
  if (options.prove) {
    if (options.method == TestMethod::Prp) services.passed_as = Status::ProbablePrime;
    services.prove = [&](std::span<const u64> survivors, u64 batch, const std::stop_token& stop) {
      std::vector<bool> is_prime = test_survivors(survivors, options.method, request.recheck,
                                                  {.placement = placements.tests,
                                                   .use_ledger = options.use_ledger,
                                                   .rank = batch,
                                                   .stop = stop,
                                                   .on_progress = options.on_job_progress});
      if (request.recheck && services.ledger != nullptr)
        disputed += static_cast<u64>(
            std::ranges::count_if(services.ledger->look_up(survivors), &LedgerEntry::in_dispute));
      return is_prime;
    };
  }
  ScanSummary summary = run_scan(questions, sink, request, services);
  summary.disputed_verdicts = disputed;
  return summary;
}

std::vector<bool> Scanner::test_survivors(std::span<const u64> survivors, TestMethod method, bool recheck,
                                          const JobOptions& options) {
  std::vector<u8> is_prime(survivors.size());  // written from several threads, so not packed into bits
  JobRunner tests(jobs_, options);
  for (size_t i = 0; i < survivors.size(); ++i) {
    TestOrder order{.request = {.exponent = survivors[i], .method = method, .double_check = recheck},
                    .deliver = [this, &is_prime, i](const Verdict& verdict) {
                      is_prime[i] = verdict.status != TestStatus::Composite;
                      if (rechecked_) rechecked_->record_verdict(verdict);
                    }};
    if (recheck && method == TestMethod::LucasLehmer) order.request.shift = random_shift(survivors[i]);
    if (rechecked_) {
      if (const std::optional<Verdict> repeated = rechecked_->look_up(survivors[i]).verdict(method)) {
        is_prime[i] = repeated->status != TestStatus::Composite;
        continue;
      }
      order.store = [this] { rechecked_->commit(); };
    }
    tests.add(std::move(order));
  }
  tests.wait();
  return {is_prime.begin(), is_prime.end()};
}

void Scanner::finish() {
  if (ledger_) ledger_->commit();
  jobs_.output_is_stored();
  if (!rechecked_) return;
  withdrawals_.pop_back();
  rechecked_.reset();
  discard_files({*recheck_progress_}, context_.log);
}

}  // namespace mersenne
