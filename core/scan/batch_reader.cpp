#include "core/scan/batch_reader.h"

#include <algorithm>

#include "core/scan/cost.h"

namespace mersenne {
namespace {

// Enough to fill a GPU launch, and few enough that a batch stays in a core's cache.
constexpr std::size_t kLargestBatch = 8192;
constexpr double kBatchSeconds = 0.5;
// A batch's proofs run one after another, so it holds about a tenth of a second of them.
constexpr double kBatchProofCost = 0x1p27;

}  // namespace

BatchReader::BatchReader(TaskSource& source, ScanMeter& meter, bool proving, unsigned batches_in_flight)
    : source_(source),
      meter_(meter),
      proving_(proving),
      batches_in_flight_(batches_in_flight),
      tasks_(kLargestBatch) {}

double BatchReader::search_cost(const Row& question) const {
  return question.status == Status::Skipped ? 0 : full_cost(question.exponent, question.range);
}

double BatchReader::proof_cost(const Row& question) const {
  return proving_ && question.status != Status::Skipped ? full_proof_cost(question.exponent) : 0;
}

bool BatchReader::refill() {
  const std::size_t count = source_.read(tasks_);
  questions_.clear();
  used_ = 0;
  double cost = 0;
  for (const Task& task : std::span(tasks_).first(count)) {
    questions_.push_back(task.skipped
                             ? Row{task.exponent, Status::Skipped}
                             : Row{task.exponent, Status::NoFactor, task.depth.range_for(task.exponent)});
    cost += search_cost(questions_.back()) + proof_cost(questions_.back());
  }
  meter_.add_read(cost, count == 0 ? 1 : source_.share_read());
  return count > 0;
}

std::unique_ptr<Batch> BatchReader::next(double rate) {
  if (used_ == questions_.size() && !refill()) return nullptr;

  // If the ledger's knowledge ends here, the batches in flight are still a small part of the run so far.
  const u64 fewest = 1 + unsearched_run_ / (8 * batches_in_flight_);
  const std::size_t first = used_;
  double searching = 0;
  double proving = 0;
  for (; used_ < questions_.size(); ++used_) {
    const double with_search = searching + search_cost(questions_[used_]);
    const double with_proof = proving + proof_cost(questions_[used_]);
    if (used_ - first >= fewest && with_search > rate * kBatchSeconds) break;
    if (used_ > first && with_proof > kBatchProofCost) break;
    searching = with_search;
    proving = with_proof;
  }
  auto batch = std::make_unique<Batch>();
  batch->sequence = sequence_++;
  batch->questions.assign(questions_.begin() + first, questions_.begin() + used_);
  batch->cost_left = searching + proving;
  return batch;
}

void BatchReader::learn_from(const Batch& finished) {
  unsearched_run_ = finished.needed_search ? 0 : unsearched_run_ + finished.questions.size();
}

}  // namespace mersenne
