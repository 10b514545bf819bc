// The part that is the same on every system.
#include "tests/support/program.h"

#include <chrono>
#include <ostream>
#include <thread>

namespace mersenne {

std::ostream& operator<<(std::ostream& stream, const RunResult& result) {
  constexpr size_t kShown = 2000;
  return stream << "exit " << result.status << "\nstandard output:\n"
                << result.out.substr(0, kShown) << "\nstandard error:\n"
                << result.err.substr(0, kShown);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

std::string factored_digest(std::string_view csv) {
  constexpr std::string_view kStatus = ",factored";
  std::string pairs;
  for (const std::string& line : lines_of(csv)) {
    const size_t status = line.find(kStatus);
    if (status == std::string::npos) continue;
    const size_t comma = status + kStatus.size();
    pairs += line.substr(0, status) + line.substr(comma, line.find(',', comma + 1) - comma) + '\n';
  }
  return sha256_of(pairs);
}

}  // namespace mersenne
