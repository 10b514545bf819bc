// A scan's questions, changed by what the ledger knows: --skip-known and --bits auto.
#pragma once

#include <vector>

#include "core/hunt/planner.h"
#include "core/ledger/ledger.h"
#include "core/search/pipeline/question.h"

namespace mersenne {

// Each starts above its imported depth. If that leaves nothing to do, it is skipped: a file's word makes no
// row.
class InformedQuestions : public QuestionSource {
 public:
  // With a planner, each goes to its best depth. Either pointer may be null.
  InformedQuestions(QuestionSource& source, Ledger* ledger, bool skip_known, bool proving, Planner* planner)
      : source_(source), ledger_(ledger), skip_known_(skip_known), proving_(proving), planner_(planner) {}

  size_t read(std::span<Question> questions) override;
  std::optional<double> share_read() const override { return source_.share_read(); }

  u64 skipped() const { return skipped_; }

 private:
  QuestionSource& source_;
  Ledger* const ledger_;
  const bool skip_known_;
  const bool proving_;
  Planner* const planner_;
  u64 skipped_ = 0;
};

// An entry for each, also with no ledger.
std::vector<LedgerEntry> entries_of(std::span<const Question> questions, Ledger* ledger);

}  // namespace mersenne
