// Which lines run, and when. The services stand in for the devices, and find nothing.
#include "core/compat/gimps/worker.h"

#include <gmock/gmock.h>

#include <future>

#include "core/base/errors.h"
#include "core/system/durable_file.h"
#include "tests/support/files.h"

namespace mersenne::gimps {
namespace {

using testing::ElementsAre;
using Exponents = std::vector<u64>;

class WorkerOrder : public testing::Test {
 protected:
  void queue(const std::string& text) const { write_file_atomically(folder_ / "worktodo.txt", text); }

  // The exponents of each batch or test, in the order of their starts. `meanwhile` runs inside each.
  std::vector<Exponents> run(const std::function<void(u64)>& meanwhile, unsigned tests_at_once = 1) {
    std::mutex mutex;
    std::vector<Exponents> started;
    const auto begin = [&](const Exponents& exponents) {
      std::unique_lock lock(mutex);
      started.push_back(exponents);
      lock.unlock();
      meanwhile(exponents.front());
    };
    const auto scan = [&](QuestionSource& source, RowSink& sink, bool, const std::string&) {
      std::vector<Question> questions(100);
      questions.resize(source.read(questions));
      Exponents exponents;
      std::vector<Row> rows;
      for (const Question& question : questions) {
        exponents.push_back(question.exponent);
        rows.push_back({question.exponent, Status::NoFactor});
      }
      begin(exponents);
      sink.write(rows);
      return ScanSummary{};
    };
    const auto prove = [&](const Assignment& line, const KeepVerdict& keep) {
      begin({line.exponent});
      keep({.status = ProofStatus::Composite}, false);
    };
    WorkFolder work(folder_.path());
    run_work_queue(work, {}, {}, {scan, prove, [=](u64) { return tests_at_once; }, [](const std::string&) {}},
                   false);
    return started;
  }

  const TemporaryFolder folder_;
};

TEST_F(WorkerOrder, FollowsAQueueThatChangesDuringALongLine) {
  for (const std::string first : {"Factor=67,70,71\n", "Test=67\n"}) {
    queue(first + "Test=71\nFactor=73,70,71\nTest=79\n");
    const auto give_back_and_add = [&](u64 exponent) {
      if (exponent == 67) queue("Factor=83,70,71\n" + first + "Test=79\n");
    };
    EXPECT_THAT(run(give_back_and_add), ElementsAre(Exponents{67}, Exponents{83}, Exponents{79})) << first;
    EXPECT_EQ(folder_.read("worktodo.txt"), "");
  }
}

TEST_F(WorkerOrder, BatchesAQueueWithALineForEachLevel) {
  queue("Factor=67,9,10\nFactor=67,10,11\nFactor=71,9,10\nFactor=71,10,11\nFactor=73,9,10\n");
  EXPECT_THAT(run([](u64) {}), ElementsAre(Exponents{67, 71, 73}, Exponents{67, 71}));
}

TEST_F(WorkerOrder, AFreeDeviceTakesATestThatIsAddedLater) {
  queue("Test=67\nDoubleCheck=67\n");
  std::promise<void> second_started;
  const auto second = second_started.get_future();
  std::once_flag once;
  const auto wait_for_the_added_test = [&](u64 exponent) {
    if (exponent == 71) return second_started.set_value();
    std::call_once(once, [&] { queue("Test=67\nDoubleCheck=67\nTest=71\n"); });
    EXPECT_EQ(second.wait_for(std::chrono::minutes(1)), std::future_status::ready);
  };
  EXPECT_THAT(run(wait_for_the_added_test, 2), ElementsAre(Exponents{67}, Exponents{71}, Exponents{67}));
}

TEST_F(WorkerOrder, AFailedTestEndsTheRunAndKeepsItsLine) {
  queue("Test=67\n");
  EXPECT_THROW(run([](u64) { throw Fault("device lost"); }, 3), Fault);
  EXPECT_EQ(folder_.read("worktodo.txt"), "Test=67\n");
}

}  // namespace
}  // namespace mersenne::gimps
