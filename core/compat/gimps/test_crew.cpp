#include "core/compat/gimps/test_crew.h"

#include <condition_variable>
#include <future>

#include "core/system/stop.h"

namespace mersenne::gimps {

void run_leading_tests(WorkFolder& folder, u64 first_exponent,
                       const std::function<unsigned(u64 exponent)>& tests_at_once,
                       const std::function<void(const Assignment&)>& test) {
  const unsigned crew = tests_at_once(first_exponent);
  std::mutex mutex;
  std::condition_variable test_ended;
  std::set<u64> running;  // tests of one exponent would share their checkpoints
  bool failed = false;

  const auto claim = [&]() -> std::optional<Assignment> {
    using enum WorkFolder::Choice;
    std::unique_lock lock(mutex);
    while (!failed && !stop_requested()) {
      bool claimed = false;
      const std::vector<Assignment> lines = folder.upcoming([&](const Assignment& line) {
        if (claimed || line.type == WorkType::Factor || tests_at_once(line.exponent) != crew) return Stop;
        claimed = running.insert(line.exponent).second;
        return claimed ? Take : Pass;
      });
      if (claimed) return lines.front();
      if (running.empty()) break;
      test_ended.wait_for(lock, std::chrono::seconds(1));
    }
    return std::nullopt;
  };
  const auto take_tests = [&] {
    try {
      while (const std::optional<Assignment> line = claim()) {
        test(*line);
        const std::lock_guard lock(mutex);
        running.erase(line->exponent);
        test_ended.notify_all();
      }
    } catch (...) {
      const std::lock_guard lock(mutex);
      failed = true;
      test_ended.notify_all();
      throw;
    }
  };
  std::vector<std::future<void>> threads(crew);
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, take_tests);
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace mersenne::gimps
