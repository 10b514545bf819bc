// The stretches that wait for an engine, earliest batch first. Not thread-safe.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "core/scan/round.h"

namespace mersenne {

struct Work {
  std::shared_ptr<Round> round;
  Stretch stretch;
  double cost = 0;
  std::vector<const struct RosterEntry*> failed_on;

  bool for_gmp() const { return stretch.first_span >= round->tuned_spans; }
};

Work make_work(std::shared_ptr<Round> round, const Stretch& stretch);
std::vector<Span> spans_of(const Work& work);

// Removes about `cost` from the front of `work`, and at least one k. Nothing if that would take it all.
std::optional<Work> cut_front(Work& work, double cost);

class WorkQueue {
 public:
  using Position = std::list<Work>::iterator;

  void add(Work work);
  Position begin() { return waiting_.begin(); }
  Position end() { return waiting_.end(); }

  // Takes out the front of a stretch, or all of it. It stays open in its round until the taker closes it.
  Work take(Position position, double cost);

  // Forgets what is queued of this span above a factor that was found in it.
  void drop_above(const Round& round, const SpanFactor& factor);

  double waiting_cost(bool for_gmp) const;

 private:
  std::list<Work> waiting_;
};

}  // namespace mersenne
