// Cuts the stream of questions into batches of about half a second of searching. Short ranges thus travel by
// the thousand, and a deep exponent alone, so that its row appears as soon as it is known.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "core/search/pipeline/batch.h"
#include "core/search/pipeline/question.h"
#include "core/search/pipeline/scan_meter.h"

namespace mersenne {

class BatchReader {
 public:
  BatchReader(QuestionSource& source, ScanMeter& meter, bool proving, unsigned batches_in_flight);

  // `rate` is the engines' cost a second. Null at the end.
  std::unique_ptr<Batch> next(double rate);

  // Where the ledger knows the answers, cost says nothing about time, and batches may grow. May be called
  // during next().
  void learn_from(const Batch& finished);

 private:
  bool refill();
  double search_cost(const Row& row) const;
  double proof_cost(const Row& row) const;

  QuestionSource& source_;
  ScanMeter& meter_;
  bool proving_;
  unsigned batches_in_flight_;
  std::vector<Question> questions_;
  std::vector<Row> asked_;
  std::size_t used_ = 0;
  u64 sequence_ = 0;
  std::atomic<u64> unsearched_run_ = 0;  // the latest questions that needed no search
};

}  // namespace mersenne
