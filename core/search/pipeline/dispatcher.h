// Spreads the rounds of all batches over all engines. Its own threads call the engines, so a call that
// sleeps on a GPU holds no thread of the pipeline, and one long span keeps every slot of every engine busy.
#pragma once

#include <memory>
#include <optional>

#include "core/search/pipeline/round.h"
#include "core/search/pipeline/scan_services.h"
#include "core/search/pipeline/sieve_choice.h"

namespace mersenne {

enum class RoundState { Running, Finished, Halted };

// Thread-safe.
class Dispatcher {
 public:
  Dispatcher(const ScanServices& services, std::optional<KernelFamily> family, SieveMode sieve,
             unsigned cores);
  ~Dispatcher();

  // It measures on the leading engine, once for each shape of range.
  SieveChoice sieve_choice();

  void submit(const std::shared_ptr<Round>& round);

  // Waits a moment for the round's end, and moves what has passed its check into `searched`.
  RoundState collect(Round& round, std::vector<SearchedUnit>& searched);

  // No more units start, and those that run get a short while to finish. A stop request does the same.
  void halt();
  // Throws what made the dispatcher halt by itself, if anything did.
  void rethrow_failure() const;

  Withdrawals& withdrawals() const;

  // Of the tuned engines together, in cost (core/search/pipeline/cost.h) a second.
  double rate() const;
  void add_to(ScanSummary& summary) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace mersenne
