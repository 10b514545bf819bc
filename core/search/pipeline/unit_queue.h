// The parts of rounds that wait for an engine, earliest batch first. Not thread-safe.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "core/search/pipeline/round.h"

namespace mersenne {

struct QueuedUnit {
  std::shared_ptr<Round> round;
  UnitBounds bounds;
  double cost = 0;
  std::vector<const struct PooledEngine*> failed_on;

  bool for_gmp() const {
    return bounds.first_span >= round->tuned_spans && bounds.first_span < round->first_form();
  }
};

QueuedUnit make_queued_unit(std::shared_ptr<Round> round, const UnitBounds& bounds);
std::vector<Span> spans_of(const QueuedUnit& work);

// Removes about `cost` from the front of `work`, and at least one k. Nothing if that would take it all.
std::optional<QueuedUnit> cut_front(QueuedUnit& work, double cost);

class UnitQueue {
 public:
  using Position = std::list<QueuedUnit>::iterator;

  void add(QueuedUnit work);
  Position begin() { return waiting_.begin(); }
  Position end() { return waiting_.end(); }

  // Takes out a unit: the front of what waits here, or all of it. It stays open in its round until the taker
  // closes it.
  QueuedUnit take(Position position, double cost);

  // Forgets what is queued of this span above a factor that was found in it.
  void drop_above(const Round& round, const SpanFactor& factor);

  double waiting_cost(bool for_gmp) const;

 private:
  std::list<QueuedUnit> waiting_;
};

}  // namespace mersenne
