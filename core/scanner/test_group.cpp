#include "core/scanner/test_group.h"

#include <fmt/format.h>

#include <map>
#include <tuple>

namespace mersenne {
namespace {

// Seconds of work on any device.
constexpr u64 kIterationsWorthACommit = 100'000;

// A request that comes twice is one test. They are in the order of their first places.
std::vector<std::vector<size_t>> places_of_each_request(std::span<const ProofRequest> requests) {
  std::map<std::tuple<u64, ProofMethod, std::vector<mpz_class>, std::optional<u64>>, size_t> first_seen;
  std::vector<std::vector<size_t>> places;
  for (size_t index = 0; index < requests.size(); ++index) {
    const auto& [exponent, method, factors, limit] = requests[index];
    const size_t which =
        first_seen.try_emplace({exponent, method, factors, limit}, places.size()).first->second;
    if (which == places.size()) places.emplace_back();
    places[which].push_back(index);
  }
  return places;
}

}  // namespace

class TestGroup::Job : public LongJob {
 public:
  Job(TestGroup& group, TestOrder order)
      : group_(group),
        order_(std::move(order)),
        test_(order_.request, group.scanner_.checkpoints_, group.options_.on_progress) {}

  u64 exponent() const override { return test_.exponent(); }

  bool begin(const RunContext& context) override {
    stored_ = group_.stored_verdict(order_);  // the same test may have ended while this one waited
    return !stored_ && test_.begin(context);
  }

  bool run_on(SquaringDevice& device, const RunContext& context) override {
    return test_.run_on(device, context);
  }

  void finish(const RunContext& context) override {
    if (!stored_) test_.finish(context);
    group_.hand_over(order_, stored_.value_or(test_.verdict()), !stored_);
  }

 private:
  TestGroup& group_;
  const TestOrder order_;
  PrimalityTest test_;
  std::optional<Verdict> stored_;
};

TestGroup::TestGroup(Scanner& scanner, TestOptions options)
    : scanner_(scanner),
      options_(std::move(options)),
      ledger_(options_.use_ledger ? scanner.ledger() : nullptr),
      stop_(options_.stop, ledger_ != nullptr ? ledger_->failure() : std::stop_token()),
      jobs_(scanner.jobs_, scanner.context(), stop_.token()) {}

template <class Action>
auto TestGroup::naming_the_ledgers_failure(const Action& action) {
  try {
    return action();
  } catch (const Interrupted&) {
    if (ledger_ != nullptr && ledger_->failure().stop_requested()) ledger_->commit();  // throws the cause
    throw;
  }
}

void TestGroup::add(TestOrder order) {
  validate(order.request);
  // No driver starts for a verdict that is known.
  if (const std::optional<Verdict> stored = stored_verdict(order)) {
    if (!works_on(stored->exponent)) return hand_over(order, *stored, false);
  }
  const u64 exponent = order.request.exponent;
  const Placement placement = verdict_without_test(order.request) ? Placement::Cpu : options_.placement;
  naming_the_ledgers_failure([&] {
    jobs_.add(std::make_unique<Job>(*this, std::move(order)),
              scanner_.devices().squaring_places(placement, exponent), options_.rank);
  });
}

bool TestGroup::has_room_for(u64 exponent) const {
  return jobs_.has_room_on(scanner_.devices().squaring_places(options_.placement, exponent));
}

void TestGroup::wait() {
  naming_the_ledgers_failure([&] { jobs_.wait(); });
}

bool TestGroup::wait_for_one(std::chrono::milliseconds patience) {
  return naming_the_ledgers_failure([&] { return jobs_.wait_for_one(patience); });
}

bool TestGroup::ledger_keeps(const TestOrder& order) const {
  return ledger_ != nullptr && order.request.known_factors.empty();  // it knows no cofactors
}

std::optional<Verdict> TestGroup::stored_verdict(const TestOrder& order) const {
  if (order.repeat || !ledger_keeps(order)) return std::nullopt;
  const std::optional<Verdict> verdict = ledger_->find_verdict(order.request.exponent, order.request.method);
  const bool goes_too_far =
      verdict && order.request.iteration_limit && verdict->iterations > *order.request.iteration_limit;
  // One wrong bit could store a prime so, before such residues got a second look.
  const bool is_odd = verdict && verdict->status == ProofStatus::Composite && verdict->res64 == 0;
  return goes_too_far || is_odd ? std::nullopt : verdict;
}

void TestGroup::hand_over(const TestOrder& order, const Verdict& verdict, bool is_new) {
  const CheckpointFiles files(scanner_.checkpoints_.folder, verdict.exponent, verdict.method);
  // Those of a partial test stay, for the run that goes on.
  const bool may_go = scanner_.keeps_checkpoints() && verdict.status != ProofStatus::Partial && files.exist();
  try {
    if (ledger_keeps(order) && is_new) ledger_->record_verdict(verdict);
    if (ledger_keeps(order) && (may_go || (is_new && verdict.iterations >= kIterationsWorthACommit)))
      ledger_->commit();
  } catch (const Fault&) {
    // On a full disk, this line may be all that is left of weeks of work.
    if (verdict.res64) {
      scanner_.context().log.notice(fmt::format(
          "M{}: the result was not stored: {}, {} iterations, {}, res64 {:016X}", verdict.exponent,
          name_of(verdict.method), verdict.iterations, name_of(verdict.status), *verdict.res64));
    }
    throw;
  }

  // Checkpoints go only once the same order, given again after a kill, would be answered without them.
  const bool ledger_answers = ledger_keeps(order) && !order.repeat;
  if (may_go && ledger_answers) files.discard();
  order.deliver(verdict);
  if (!may_go || ledger_answers) return;
  if (order.store) {
    order.store();
    files.discard();
  } else {
    const std::lock_guard lock(scanner_.mutex_);
    scanner_.awaiting_output_.push_back(files);
  }
}

void run_tests(Scanner& scanner, std::span<const ProofRequest> requests, const TestOptions& options,
               const VerdictHandler& deliver, const std::function<void(const ProofRequest&)>& on_end) {
  std::mutex mutex;
  std::vector<std::optional<Verdict>> verdicts(requests.size());
  size_t delivered = 0;
  const auto commit = [&] {
    if (scanner.ledger() != nullptr) scanner.ledger()->commit();
  };
  try {
    TestGroup tests(scanner, options);
    for (const std::vector<size_t>& places : places_of_each_request(requests)) {
      const auto take = [&, places](const Verdict& verdict) {
        const std::lock_guard lock(mutex);
        for (const size_t index : places) {
          if (on_end) on_end(requests[index]);
          verdicts[index] = verdict;
        }
        while (delivered < verdicts.size() && verdicts[delivered]) deliver(*verdicts[delivered++]);
      };
      tests.add({.request = requests[places.front()], .deliver = take});
    }
    tests.wait();
  } catch (const Interrupted&) {
    commit();
    if (scanner.keeps_checkpoints()) scanner.context().log.inform("repeat the command to resume");
    throw;
  }
  commit();
}

}  // namespace mersenne
