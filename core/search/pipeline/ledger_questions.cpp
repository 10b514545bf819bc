#include "core/search/pipeline/ledger_questions.h"

#include <algorithm>
#include <deque>

#include "core/ledger/ledger_reader.h"

namespace mersenne {
namespace {

class LedgerQuestions : public QuestionSource {
 public:
  LedgerQuestions(const std::filesystem::path& path, const std::optional<Depth>& depth,
                  const RunContext& context)
      : reader_(path, context), depth_(depth) {}

  std::size_t read(std::span<Question> questions) override {
    while (waiting_.empty() && next_) {
      next_ = reader_.read_some(
          [&](std::span<const LedgerEntry> entries) {
            for (const LedgerEntry& entry : entries) add(entry);
          },
          *next_);
    }
    const std::size_t count = std::min(questions.size(), waiting_.size());
    for (Question& question : questions.first(count)) {
      question = waiting_.front();
      waiting_.pop_front();
    }
    return count;
  }

 private:
  void add(const LedgerEntry& entry) {
    const KRangeSet touched = entry.touched();
    for (KRange range : touched.ranges()) {
      if (depth_) {
        const KRange wanted = depth_->range_for(entry.exponent);
        range = {std::max(range.first, wanted.first), std::min(range.last, wanted.last)};
      }
      if (!range.empty())
        waiting_.push_back({.exponent = entry.exponent, .depth = Depth::of_k(range.first, range.last)});
    }
  }

  LedgerReader reader_;
  std::optional<Depth> depth_;
  std::optional<u64> next_ = 0;
  std::deque<Question> waiting_;
};

}  // namespace

std::unique_ptr<QuestionSource> questions_in_ledger(const std::filesystem::path& path,
                                                    const std::optional<Depth>& depth,
                                                    const RunContext& context) {
  return std::make_unique<LedgerQuestions>(path, depth, context);
}

}  // namespace mersenne
