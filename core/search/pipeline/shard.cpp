#include "core/search/pipeline/shard.h"

#include <fmt/format.h>

#include <algorithm>
#include <queue>
#include <vector>

#include "core/base/errors.h"
#include "core/math/number_engine.h"
#include "core/search/pipeline/cost.h"

namespace mersenne {
namespace {

// With fewer questions than this for each shard, whole questions are too coarse to share out evenly.
constexpr std::size_t kFewQuestionsPerShard = 16;
constexpr std::size_t kMostQuestionsToCut = std::size_t{1} << 18;
// A shorter range takes no time worth sharing, and is cut only so that no shard goes empty.
constexpr u64 kShortestCut = u64{1} << 20;

class Share : public QuestionSource {
 public:
  Share(QuestionSource& source, Shard shard, bool may_cut)
      : source_(source), shard_(shard), may_cut_(may_cut) {
    for (u64 index = 0; index < shard.count; ++index) loads_.emplace(0, index);
  }

  std::size_t read(std::span<Question> questions) override {
    if (!looked_ahead_) look_ahead();
    for (;;) {
      const std::size_t count = read_all(questions);
      std::size_t kept = 0;
      for (Question question : questions.first(count)) {
        if (keep(question)) questions[kept++] = question;
      }
      if (kept > 0 || count == 0) return kept;
    }
  }

  std::optional<double> share_read() const override { return source_.share_read(); }

 private:
  void look_ahead() {
    looked_ahead_ = true;
    ahead_.resize(std::min(kFewQuestionsPerShard * shard_.count, kMostQuestionsToCut));
    std::size_t filled = 0;
    while (filled < ahead_.size() && !source_ended_) {
      const std::size_t count = source_.read(std::span(ahead_).subspan(filled));
      source_ended_ = count == 0;
      filled += count;
    }
    ahead_.resize(filled);
    cutting_ = may_cut_ && source_ended_;
  }

  std::size_t read_all(std::span<Question> questions) {
    if (ahead_used_ == ahead_.size()) return source_ended_ ? 0 : source_.read(questions);
    const std::size_t count = std::min(questions.size(), ahead_.size() - ahead_used_);
    std::copy_n(ahead_.begin() + ahead_used_, count, questions.begin());
    ahead_used_ += count;
    return count;
  }

  bool keep(Question& question) {
    if (question.skipped || !is_prime(question.exponent)) return deal(1);
    const KRange range = question.depth.range_for(question.exponent);
    const double cost = full_cost(question.exponent, range);
    // A range that may pass the square root stays whole, so that it can still prove M_p prime.
    const bool reaches_root =
        range.first == 1 &&
        2 * (candidate_at(question.exponent, range.last).bit_width() + 1) > question.exponent;
    const u64 shortest = ahead_.size() < shard_.count ? shard_.count : kShortestCut;
    if (!cutting_ || reaches_root || range.size() < shortest) return deal(cost);

    // The low parts are the likeliest to end early at a factor, so the shards take turns at them.
    const u64 part = (shard_.index + cuts_++) % shard_.count;
    const UInt256 length = range.size() / shard_.count;
    const UInt256 first = range.first + length * part;
    question.depth = Depth::of_k(first, part + 1 == shard_.count ? range.last : first + length - 1);
    return true;
  }

  // Gives a whole question to the shard that has had the least so far. True if that is this one.
  bool deal(double cost) {
    const auto [load, index] = loads_.top();
    loads_.pop();
    loads_.emplace(load + cost, index);
    return index == shard_.index;
  }

  using Load = std::pair<double, u64>;

  QuestionSource& source_;
  Shard shard_;
  bool may_cut_;
  std::vector<Question> ahead_;
  std::size_t ahead_used_ = 0;
  bool looked_ahead_ = false;
  bool source_ended_ = false;
  bool cutting_ = false;
  u64 cuts_ = 0;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads_;
};

}  // namespace

std::unique_ptr<QuestionSource> share_of(QuestionSource& questions, Shard shard, bool may_cut) {
  if (shard.index >= shard.count || shard.count > kMostShards) {
    throw UsageError(
        fmt::format("--shard {}/{}: I/N needs 0 <= I < N <= {}", shard.index, shard.count, kMostShards));
  }
  return std::make_unique<Share>(questions, shard, may_cut);
}

}  // namespace mersenne
