// Exponents go through the stages by the window: all of one are searched, then all get P-1, then all are
// tested. The next window starts when a device has nothing left to take.
#include "core/hunt/hunt.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include "core/base/big_integer.h"
#include "core/factoring/pm1/pm1_job.h"
#include "core/hunt/informed_questions.h"
#include "core/hunt/planner.h"
#include "core/math/number_engine.h"
#include "core/primality/primality_test.h"

namespace mersenne {
namespace {

constexpr size_t kQuestionsARead = 4096;
constexpr size_t kMostReadAhead = 1 << 20;  // for the time left
// A window ends after so many survivors, or after a day of work, so that verdicts do not wait for months of
// searching.
constexpr size_t kLargestWindow = 4096;
constexpr double kWindowSeconds = 86'400;
// An endless hunt starts with small windows, so that it does not search far ahead of its first verdict.
constexpr size_t kFirstEndlessWindow = 256;
// A search that stops so many levels short takes 1% of the time, and finds most of the factors.
constexpr unsigned kLevelsAfterAFirstPass = 7;
constexpr double kSecondsWorthAFirstPass = 0.05;
constexpr size_t kMostLucasLehmerRuns = 5;

enum class Stage { Waiting, Search, Pm1, Prp, LucasLehmer, Done };

struct Candidate {
  HuntRow row;
  Stage stage = Stage::Waiting;
  Plan plan;
  UInt256 next_k = 1;
  u64 window = 0;
  double seconds_left = 0;
  bool failed_prp = false;
  std::vector<Verdict> lucas_lehmer_runs;
};

class Hunt {
 public:
  Hunt(Scanner& scanner, QuestionSource& questions, Speeds& speeds, const HuntRequest& request,
       const HuntObserver& observer)
      : scanner_(scanner), questions_(questions), speeds_(speeds), request_(request), observer_(observer) {}

  void run() {
    while (!input_ended_ || !candidates_.empty()) {
      throw_if_stopped(scanner_.context().stop);
      const bool has_room = jobs_open() == 0 || jobs_.has_room_for(last_job_);
      if (has_room) read_ahead();
      if (!has_room || !start_window()) jobs_.wait_for_one(std::chrono::milliseconds(200));
      catch_up();
    }
    jobs_.wait();
  }

 private:
  // Hands the pipeline a range of each candidate, and takes its rows.
  class Search : public QuestionSource, public RowSink {
   public:
    explicit Search(Hunt& hunt) : hunt_(hunt) {}

    void ask(u64 index, const Question& question) { asked_.emplace_back(index, question); }
    bool empty() const { return asked_.empty(); }

    size_t read(std::span<Question> questions) override {
      const size_t count = std::min(questions.size(), asked_.size() - read_);
      for (Question& question : questions.first(count)) question = asked_[read_++].second;
      return count;
    }

    void write(std::span<const Row> rows) override {
      for (const Row& row : rows) {
        hunt_.post(asked_.at(answered_++).first,
                   [this, row](Candidate& candidate) { hunt_.take_row(candidate, row); });
      }
    }

    // A row that is written already says composite, which stays true.
    bool amend(const Row& factor) override {
      const std::lock_guard lock(hunt_.mutex_);
      hunt_.missed_factors_.push_back(factor);
      return true;
    }

   private:
    Hunt& hunt_;
    std::vector<std::pair<u64, Question>> asked_;
    size_t read_ = 0;
    size_t answered_ = 0;
  };

  using Event = std::function<void(Candidate&)>;

  Candidate& at(u64 index) { return candidates_[index - written_]; }
  u64 end_index() const { return written_ + candidates_.size(); }
  u64 count_in(Stage stage) const { return in_stage_[static_cast<size_t>(stage)]; }
  u64 jobs_open() const { return count_in(Stage::Pm1) + count_in(Stage::Prp) + count_in(Stage::LucasLehmer); }

  void enter(Candidate& candidate, Stage stage, double seconds_left) {
    --in_stage_[static_cast<size_t>(std::exchange(candidate.stage, stage))];
    ++in_stage_[static_cast<size_t>(stage)];
    seconds_left_ += seconds_left - std::exchange(candidate.seconds_left, seconds_left);
  }

  void conclude(Candidate& candidate, Status status, std::optional<Evidence> by, mpz_class factor = 0) {
    candidate.row = {candidate.row.exponent, status, by, std::move(factor)};
    enter(candidate, Stage::Done, 0);
    if (status != Status::Prime) return;
    ++primes_;
    observer_.on_prime(candidate.row.exponent);
  }

  // A pipe is read only while no job runs, as its verdict would wait for the next line.
  void read_ahead() {
    const bool is_pipe = !questions_.share_read();
    const size_t wanted = request_.endless || is_pipe ? 1 : kMostReadAhead;
    while (!input_ended_ && end_index() - started_ < wanted && (!is_pipe || jobs_open() == 0)) {
      throw_if_stopped(scanner_.context().stop);
      std::vector<Question> questions(kQuestionsARead);
      questions.resize(questions_.read(questions));
      input_ended_ = questions.empty();
      for (const LedgerEntry& entry : entries_of(questions, scanner_.ledger())) admit(entry);
    }
  }

  void admit(const LedgerEntry& entry) {
    Candidate& candidate = candidates_.emplace_back(Candidate{{entry.exponent}});
    ++in_stage_[static_cast<size_t>(Stage::Waiting)];
    if (!is_prime(entry.exponent)) return conclude(candidate, Status::CompositeExponent, std::nullopt);
    const Standing standing = standing_of(entry);
    if (!standing.is_open()) return conclude(candidate, standing.status, standing.by, standing.factor);
    validate({entry.exponent});
    candidate.plan = planner_.plan(standing);
    candidate.next_k = above_claims(entry, {1, UInt256::max()}).first;
    enter(candidate, Stage::Waiting, candidate.plan.seconds);
    planned_seconds_ += candidate.plan.seconds;
  }

  bool start_window() {
    const u64 first = started_;
    std::vector<u64> window;
    double seconds = 0;
    for (; started_ < end_index() && window.size() < window_size_ && seconds < kWindowSeconds; ++started_) {
      Candidate& candidate = at(started_);
      if (candidate.stage != Stage::Waiting) continue;
      window.push_back(started_);
      seconds += candidate.seconds_left;
      candidate.window = first;
      enter(candidate, Stage::Search, candidate.seconds_left);
    }
    if (!window.empty()) window_size_ = std::min(2 * window_size_, kLargestWindow);
    search(window, true);
    search(window, false);
    for (const u64 index : window) {
      if (is_open(index)) start_after_search(index);
    }
    return started_ > first;
  }

  bool is_open(u64 index) { return index >= written_ && at(index).stage != Stage::Done; }

  void search(const std::vector<u64>& window, bool is_first_pass) {
    Search search(*this);
    double seconds = 0;
    for (const u64 index : window) {
      if (!is_open(index)) continue;
      const Plan& plan = at(index).plan;
      if (plan.best_bits == plan.bits || (is_first_pass && plan.search_seconds < kSecondsWorthAFirstPass))
        continue;
      const unsigned bits = plan.best_bits - (is_first_pass ? kLevelsAfterAFirstPass : 0);
      const KRange range{at(index).next_k, last_k_below(plan.exponent, bits)};
      if (!range.empty()) search.ask(index, {.exponent = plan.exponent, .depth = Depth::of_range(range)});
      seconds += is_first_pass ? 0 : plan.search_seconds;
    }
    if (search.empty()) return;
    const auto on_progress = [&](const ScanSummary& summary) {
      catch_up(seconds * summary.share_done.value_or(0));
    };
    const ScanSummary summary =
        scanner_.scan(search, search, {.kernel = request_.kernel, .sieve = request_.sieve},
                      {.placements = {.primality = Placement::Cpu}, .on_progress = on_progress});
    catch_up();
    if (summary.interrupted) throw Interrupted();
    for (const u64 index : window) {
      if (!is_first_pass && is_open(index))
        enter(at(index), Stage::Search, at(index).plan.seconds_after_search);
    }
  }

  void take_row(Candidate& candidate, const Row& row) {
    if (row.status == Status::Factored)
      return conclude(candidate, row.status, Evidence::Search, to_mpz(row.factor()));
    if (row.status == Status::Prime) return conclude(candidate, row.status, Evidence::Search);
    candidate.next_k = row.range.last + 1;
  }

  void start_after_search(u64 index) {
    Candidate& candidate = at(index);
    const Plan& plan = candidate.plan;
    if (!plan.pm1) return start_test(index, plan.needs_lucas_lehmer ? Stage::LucasLehmer : Stage::Prp);
    begin_job(candidate, Stage::Pm1, plan.seconds_after_search);
    jobs_.add(Pm1Order{{.exponent = plan.exponent,
                        .bounds = *plan.pm1,
                        .may_go_on = false,
                        .is_chosen = true,
                        .stops_at_factor = true},
                       [this, index](const Pm1Result& result) {
                         post(index, [this, index, found = result.found](Candidate& tried) {
                           if (!found.primes.empty())
                             return conclude(tried, Status::Factored, Evidence::Pm1, found.primes.front());
                           if (!found.unsplit.empty())
                             return conclude(tried, Status::Composite, Evidence::Pm1);
                           start_test(index, Stage::Prp);
                         });
                       }});
  }

  // A probable prime goes ahead of all else.
  void begin_job(Candidate& candidate, Stage stage, double seconds_left) {
    enter(candidate, stage, seconds_left);
    last_job_ = candidate.row.exponent;
    jobs_.set_rank(stage == Stage::LucasLehmer ? 0 : 2 * candidate.window + (stage == Stage::Pm1 ? 1 : 2));
  }

  void start_test(u64 index, Stage stage) {
    Candidate& candidate = at(index);
    begin_job(candidate, stage, candidate.plan.test_seconds);
    const u64 exponent = candidate.row.exponent;
    const bool again = !candidate.lucas_lehmer_runs.empty();
    TestOrder order{.request = {.exponent = exponent,
                                .method = stage == Stage::Prp ? TestMethod::Prp : TestMethod::LucasLehmer,
                                .shift = again ? random_shift(exponent) : 0,
                                .double_check = again},
                    .deliver = [this, index](const Verdict& verdict) {
                      post(index, [this, index, verdict](Candidate&) { take_verdict(index, verdict); });
                    }};
    // Its checkpoint goes at once, or it would answer the next run, and the two would agree.
    if (stage == Stage::LucasLehmer) order.store = [] {};
    jobs_.add(std::move(order));
  }

  void take_verdict(u64 index, const Verdict& verdict) {
    Candidate& candidate = at(index);
    const bool passed = verdict.status != TestStatus::Composite;
    const bool disputed =
        scanner_.ledger() != nullptr && standing_of(scanner_.ledger()->look_up(verdict.exponent)).disputed;
    if (verdict.method == TestMethod::Prp) {
      candidate.failed_prp = !passed;
      return passed || disputed ? start_test(index, Stage::LucasLehmer)
                                : conclude(candidate, Status::Composite, Evidence::Prp);
    }

    // An error that escapes every check makes a prime look composite, but not twice with one residue.
    std::vector<Verdict>& runs = candidate.lucas_lehmer_runs;
    const bool repeats =
        std::ranges::any_of(runs, [&](const Verdict& run) { return same_outcome(run, verdict); });
    if (repeats || ((passed || candidate.failed_prp) && !disputed))
      return conclude(candidate, passed ? Status::Prime : Status::Composite, Evidence::LucasLehmer);
    runs.push_back(verdict);
    if (runs.size() == kMostLucasLehmerRuns)
      throw Fault(fmt::format("no two of {} Lucas-Lehmer tests of M{} agree", runs.size(), verdict.exponent));
    scanner_.context().log.notice(
        fmt::format("the results on M{} disagree, so Lucas-Lehmer runs again, shifted", verdict.exponent));
    start_test(index, Stage::LucasLehmer);
  }

  // From any thread.
  void post(u64 index, Event event) {
    const std::lock_guard lock(mutex_);
    events_.emplace_back(index, std::move(event));
  }

  void note_progress(const JobProgress& progress) {
    const std::lock_guard lock(mutex_);
    running_[progress.exponent] = progress;
  }

  // On the caller's thread, or on a scan's while that waits for it.
  void catch_up(double searched_seconds = 0) {
    std::unique_lock lock(mutex_);
    const std::vector<std::pair<u64, Event>> events = std::exchange(events_, {});
    const std::vector<Row> missed_factors = std::exchange(missed_factors_, {});
    for (const auto& [index, event] : events) {
      if (index >= written_) running_.erase(at(index).row.exponent);
    }
    const std::map<u64, JobProgress> running = running_;
    lock.unlock();

    for (const Row& factor : missed_factors) {
      for (Candidate& candidate : candidates_) {
        if (candidate.row.exponent == factor.exponent && candidate.stage != Stage::Done)
          take_row(candidate, factor);
      }
    }
    for (const auto& [index, event] : events) {
      if (is_open(index)) event(at(index));
    }
    std::vector<HuntRow> rows;
    for (; !candidates_.empty() && candidates_.front().stage == Stage::Done;
         candidates_.pop_front(), ++written_)
      rows.push_back(std::move(candidates_.front().row));
    started_ = std::max(started_, written_);
    if (!rows.empty()) observer_.on_rows(rows);
    show_progress(running, searched_seconds);
  }

  void show_progress(const std::map<u64, JobProgress>& running, double searched_seconds) {
    HuntProgress progress{count_in(Stage::Done), primes_, count_in(Stage::Search), count_in(Stage::Pm1),
                          count_in(Stage::Prp) + count_in(Stage::LucasLehmer)};
    double left = seconds_left_ - searched_seconds;
    for (const auto& [exponent, job] : running) {
      if (job.stage.empty())
        left -= static_cast<double>(job.iteration) * speeds_.seconds_a_squaring(exponent);
    }
    if (!running.empty()) progress.first_job = running.begin()->second;
    if (input_ended_ && planned_seconds_ > 0) {
      progress.seconds_left = std::max(0.0, left);
      progress.share_done = 1 - *progress.seconds_left / planned_seconds_;
    }
    observer_.on_progress(progress);
  }

  Scanner& scanner_;
  QuestionSource& questions_;
  Speeds& speeds_;
  Planner planner_{speeds_};
  const HuntRequest& request_;
  const HuntObserver& observer_;

  std::deque<Candidate> candidates_;  // from the first whose row is not written
  u64 written_ = 0;
  u64 started_ = 0;
  size_t window_size_ = request_.endless ? kFirstEndlessWindow : kLargestWindow;
  bool input_ended_ = false;
  std::array<u64, static_cast<size_t>(Stage::Done) + 1> in_stage_{};
  u64 primes_ = 0;
  u64 last_job_ = 0;  // its exponent
  double planned_seconds_ = 0;
  double seconds_left_ = 0;

  std::mutex mutex_;
  std::vector<std::pair<u64, Event>> events_;
  std::vector<Row> missed_factors_;
  std::map<u64, JobProgress> running_;

  // Last, so that its jobs end first.
  JobRunner jobs_{
      scanner_.jobs(),
      {.placement = Placement::Every, .on_progress = std::bind_front(&Hunt::note_progress, this)}};
};

}  // namespace

void run_hunt(Scanner& scanner, QuestionSource& questions, Speeds& speeds, const HuntRequest& request,
              const HuntObserver& observer) {
  Hunt(scanner, questions, speeds, request, observer).run();
}

}  // namespace mersenne
