#include "core/search/pipeline/unit_queue.h"

#include <algorithm>

#include "core/search/pipeline/cost.h"

namespace mersenne {
namespace {

u64 length_in(const QueuedUnit& work, u32 span) {
  return work.bounds.end_in(span, work.round->spans) - work.bounds.begin_in(span);
}

double cost_of(const QueuedUnit& work) {
  double cost = 0;
  for (u32 span = work.bounds.first_span; span <= work.bounds.last_span; ++span) {
    cost += static_cast<double>(kSetUpCost + length_in(work, span));
  }
  return cost;
}

// Ends the front at `end` in `span`, which must leave something behind.
QueuedUnit cut_at(QueuedUnit& work, u32 span, u64 end) {
  QueuedUnit front = work;
  front.bounds.last_span = span;
  front.bounds.end = end;
  front.cost = cost_of(front);
  const bool whole_span = end == work.round->spans[span].count;
  work.bounds.first_span = whole_span ? span + 1 : span;
  work.bounds.begin = whole_span ? 0 : end;
  // Subtracting drifts where a double no longer counts single k.
  work.cost = work.cost < 0x1p52 ? work.cost - front.cost + (whole_span ? 0 : kSetUpCost) : cost_of(work);
  return front;
}

}  // namespace

QueuedUnit make_queued_unit(std::shared_ptr<Round> round, const UnitBounds& bounds) {
  QueuedUnit work{std::move(round), bounds};
  work.cost = cost_of(work);
  return work;
}

std::vector<Span> spans_of(const QueuedUnit& work) {
  const UnitBounds& bounds = work.bounds;
  const auto all = work.round->spans.begin();
  std::vector<Span> spans(all + bounds.first_span, all + bounds.last_span + 1);
  spans.back().count = bounds.end;
  spans.front().k_first += bounds.begin;
  spans.front().count -= bounds.begin;
  return spans;
}

std::optional<QueuedUnit> cut_front(QueuedUnit& work, double cost) {
  const UnitBounds bounds = work.bounds;
  double left = cost;
  for (u32 span = bounds.first_span; span <= bounds.last_span; ++span) {
    const u64 length = length_in(work, span);
    const double room = left - kSetUpCost;
    left = room - static_cast<double>(length);
    if (left >= 0) continue;
    // Two halves of a span cost more than the whole, so only a span that fills a unit alone is cut.
    if (span > bounds.first_span) return cut_at(work, span - 1, work.round->spans[span - 1].count);
    const u64 taken = std::min(static_cast<u64>(std::max(room, 1.0)), length);
    if (taken == length && span == bounds.last_span) break;
    return cut_at(work, span, bounds.begin + taken);
  }
  return std::nullopt;
}

void UnitQueue::add(QueuedUnit work) {
  ++work.round->open_units;
  // Ahead of the rest of its batch: what comes back for another try is the lowest k.
  const auto later = std::find_if(waiting_.begin(), waiting_.end(), [&](const QueuedUnit& other) {
    return other.round->batch >= work.round->batch;
  });
  waiting_.insert(later, std::move(work));
}

QueuedUnit UnitQueue::take(Position position, double cost) {
  // A little more than was asked is better than a crumb left over.
  if (position->cost > 1.25 * cost) {
    if (std::optional<QueuedUnit> front = cut_front(*position, cost)) {
      ++front->round->open_units;
      return std::move(*front);
    }
  }
  QueuedUnit whole = std::move(*position);
  waiting_.erase(position);
  return whole;
}

void UnitQueue::drop_above(const Round& round, const SpanFactor& factor) {
  for (auto work = waiting_.begin(); work != waiting_.end();) {
    const UnitBounds& bounds = work->bounds;
    if (work->round.get() != &round || bounds.first_span != factor.span || bounds.begin <= factor.offset) {
      ++work;
    } else if (bounds.last_span == factor.span) {
      --work->round->open_units;
      work = waiting_.erase(work);
    } else {
      cut_at(*work++, factor.span, round.spans[factor.span].count);
    }
  }
}

double UnitQueue::waiting_cost(bool for_gmp) const {
  double cost = 0;
  for (const QueuedUnit& work : waiting_) {
    if (work.for_gmp() == for_gmp) cost += work.cost;
  }
  return cost;
}

}  // namespace mersenne
