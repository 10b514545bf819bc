// Primality tests in the scanner's queue. The rules about verdicts are here: when the ledger answers in place
// of a test, what it stores, and when a checkpoint may go.
#pragma once

#include <functional>
#include <span>

#include "core/scanner/scanner.h"

namespace mersenne {

using VerdictHandler = std::function<void(const Verdict&)>;

struct TestOrder {
  ProofRequest request;
  // A double check: the test runs even if the ledger has a verdict.
  bool repeat = false;
  // From any thread.
  VerdictHandler deliver;
  // Puts what was delivered on disk. It is called only where that lets checkpoints go. Without it, they stay
  // until Scanner::finish().
  std::function<void()> store;
};

struct TestOptions {
  Placement placement = Placement::Auto;
  bool use_ledger = true;
  u64 rank = 0;          // the lower go first
  std::stop_token stop;  // besides the scanner's own
  ProofProgressHandler on_progress;
};

// Its tests run side by side. A failure of one of them, or of the ledger, stops them all, and so does the end
// of the group. For one thread at a time.
class TestGroup {
 public:
  TestGroup(Scanner& scanner, TestOptions options);

  // Throws as validate() does, and as wait() does.
  void add(TestOrder order);

  // These are as in JobGroup.
  bool has_room_for(u64 exponent) const;
  bool works_on(u64 exponent) const { return jobs_.works_on(exponent); }
  void wait();
  bool wait_for_one(std::chrono::milliseconds patience);

 private:
  class Job;

  std::optional<Verdict> stored_verdict(const TestOrder& order) const;
  void hand_over(const TestOrder& order, const Verdict& verdict, bool is_new);
  bool ledger_keeps(const TestOrder& order) const;
  template <class Action>
  auto naming_the_ledgers_failure(const Action& action);

  Scanner& scanner_;
  const TestOptions options_;
  Ledger* const ledger_;
  const LinkedStop stop_;
  JobGroup jobs_;  // last, so that its jobs end first
};

// Runs a list of tests. `deliver` gets their verdicts in the order of the list, one call at a time, and
// `on_end` hears of each as soon as it is there. The ledger is on disk on return, also after a stop.
void run_tests(Scanner& scanner, std::span<const ProofRequest> requests, const TestOptions& options,
               const VerdictHandler& deliver, const std::function<void(const ProofRequest&)>& on_end = {});

}  // namespace mersenne
