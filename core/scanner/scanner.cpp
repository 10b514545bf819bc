#include "core/scanner/scanner.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/primality/primality_test.h"
#include "core/search/check/gmp_engine.h"

namespace mersenne {

Scanner::Scanner(ScannerSettings settings, RunContext context)
    : context_(std::move(context)),
      devices_(std::make_shared<DeviceSet>(std::move(settings.devices), context_)),
      gmp_engine_(std::make_shared<GmpEngine>(devices_->threads())),
      ledger_(settings.ledger ? std::make_unique<Ledger>(*settings.ledger, context_) : nullptr),
      jobs_(*devices_, ledger_.get(), std::move(settings.checkpoints), context_) {}

ScanSummary Scanner::scan(QuestionSource& questions, RowSink& sink, ScanRequest request,
                          const ScanOptions& options) {
  if (request.threads == 0 || request.threads > devices_->threads()) request.threads = devices_->threads();
  const Placements& placements = options.placements;
  ScanServices services{.engines = devices_->search_engines(placements.search),
                        .ledger = options.use_ledger ? ledger_.get() : nullptr,
                        .context = context_,
                        .until = options.until,
                        .records = devices_->records(),
                        .checker = checker_,
                        .primality = devices_->number_engine(placements.primality, request.cycles_limit),
                        .cycles = devices_->number_engine(placements.cycles, request.cycles_limit),
                        .progress = options.on_progress};
  services.engines.gmp = gmp_engine_;
  if (request.confirm_order)
    services.orders = devices_->number_engine(placements.orders, request.cycles_limit);
  std::atomic<u64> disputed = 0;
  if (options.prove) {
    if (options.method == TestMethod::Prp) services.passed_as = Status::ProbablePrime;
    services.prove = [&](std::span<const u64> survivors, u64 batch, const std::stop_token& stop) {
      std::vector<u8> is_prime(survivors.size());  // written from several threads, so not packed into bits
      JobRunner tests(jobs_, {.placement = placements.tests,
                              .use_ledger = options.use_ledger,
                              .rank = batch,
                              .stop = stop,
                              .on_progress = options.on_job_progress});
      for (size_t i = 0; i < survivors.size(); ++i) {
        tests.add(TestOrder{
            .request = {.exponent = survivors[i], .method = options.method, .repeat = request.recheck},
            .deliver = [&is_prime, i](const Verdict& verdict) {
              is_prime[i] = verdict.status != TestStatus::Composite;
            }});
      }
      tests.wait();
      if (request.recheck && services.ledger != nullptr)
        disputed += static_cast<u64>(
            std::ranges::count_if(services.ledger->look_up(survivors), &LedgerEntry::in_dispute));
      return std::vector<bool>(is_prime.begin(), is_prime.end());
    };
  }
  ScanSummary summary = run_scan(questions, sink, request, services);
  summary.disputed_verdicts = disputed;
  return summary;
}

void Scanner::finish() {
  if (ledger_) ledger_->commit();
  jobs_.output_is_stored();
}

}  // namespace mersenne
