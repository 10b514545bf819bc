// The units that a device has done since it was last seen sound. Each passed its own check. But a slight
// fault shows only over many units, so if the device turns out to be wrong, these are searched again.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/search/work_unit.h"

namespace mersenne {

class Ledger;

struct PassedUnit {
  std::vector<Span> spans;
  std::optional<std::pair<u64, FormPart>> part;  // in their place, with its exponent
  std::vector<std::pair<u64, UInt256>> factors;  // each an exponent and a k
  u64 near_misses = 0;
  std::weak_ptr<const void> unwritten_rows;  // expires when the rows that rest on it are written
  const Ledger* ledger = nullptr;            // that it was searched for. It may be gone, so only compare it.
  std::shared_ptr<bool> withdrawn = std::make_shared<bool>();  // guarded by Withdrawals
};

// Not thread-safe.
class RecentUnits {
 public:
  // Forgets a unit once two whole runs of near misses have followed it with no failure among them: by then
  // the running count would have shown a fault that it had. The limit on spans bounds memory.
  void add(PassedUnit unit) {
    constexpr size_t kMostSpans = size_t{1} << 19;
    spans_ += unit.spans.size() + 1;
    near_misses_ += unit.near_misses;
    since_failure_ += unit.near_misses;
    units_.push_back(std::move(unit));
    const auto is_enough = [](u64 count) { return static_cast<double>(count) >= 2 * kNearMissRun; };
    while (spans_ > kMostSpans ||
           (is_enough(since_failure_) && is_enough(near_misses_ - units_.front().near_misses))) {
      spans_ -= units_.front().spans.size() + 1;
      near_misses_ -= units_.front().near_misses;
      units_.pop_front();
    }
  }

  void note_failure() { since_failure_ = 0; }

  std::deque<PassedUnit> take() {
    spans_ = near_misses_ = 0;
    return std::exchange(units_, {});
  }

 private:
  std::deque<PassedUnit> units_;
  size_t spans_ = 0;
  u64 near_misses_ = 0;
  u64 since_failure_ = 0;
};

}  // namespace mersenne
