#include "core/scan/work_queue.h"

#include <algorithm>

#include "core/scan/cost.h"

namespace mersenne {
namespace {

u64 length_in(const Work& work, u32 span) {
  return work.stretch.end_in(span, work.round->spans) - work.stretch.begin_in(span);
}

double cost_of(const Work& work) {
  double cost = 0;
  for (u32 span = work.stretch.first_span; span <= work.stretch.last_span; ++span) {
    cost += static_cast<double>(kSetUpCost + length_in(work, span));
  }
  return cost;
}

// Ends the front at `end` in `span`, which must leave something behind.
Work cut_at(Work& work, u32 span, u64 end) {
  Work front = work;
  front.stretch.last_span = span;
  front.stretch.end = end;
  front.cost = cost_of(front);
  const bool whole_span = end == work.round->spans[span].count;
  work.stretch.first_span = whole_span ? span + 1 : span;
  work.stretch.begin = whole_span ? 0 : end;
  // Subtracting drifts where a double no longer counts single k.
  work.cost = work.cost < 0x1p52 ? work.cost - front.cost + (whole_span ? 0 : kSetUpCost) : cost_of(work);
  return front;
}

}  // namespace

Work make_work(std::shared_ptr<Round> round, const Stretch& stretch) {
  Work work{std::move(round), stretch};
  work.cost = cost_of(work);
  return work;
}

std::vector<Span> spans_of(const Work& work) {
  const Stretch& stretch = work.stretch;
  const auto all = work.round->spans.begin();
  std::vector<Span> spans(all + stretch.first_span, all + stretch.last_span + 1);
  spans.back().count = stretch.end;
  spans.front().k_first += stretch.begin;
  spans.front().count -= stretch.begin;
  return spans;
}

std::optional<Work> cut_front(Work& work, double cost) {
  const Stretch stretch = work.stretch;
  double left = cost;
  for (u32 span = stretch.first_span; span <= stretch.last_span; ++span) {
    const u64 length = length_in(work, span);
    const double room = left - kSetUpCost;
    left = room - static_cast<double>(length);
    if (left >= 0) continue;
    // Two halves of a span cost more than the whole, so only a span that fills a unit alone is cut.
    if (span > stretch.first_span) return cut_at(work, span - 1, work.round->spans[span - 1].count);
    const u64 taken = std::min(static_cast<u64>(std::max(room, 1.0)), length);
    if (taken == length && span == stretch.last_span) break;
    return cut_at(work, span, stretch.begin + taken);
  }
  return std::nullopt;
}

void WorkQueue::add(Work work) {
  ++work.round->open_stretches;
  // Ahead of the rest of its batch: what comes back for another try is the lowest k.
  const auto later = std::find_if(waiting_.begin(), waiting_.end(),
                                  [&](const Work& other) { return other.round->batch >= work.round->batch; });
  waiting_.insert(later, std::move(work));
}

Work WorkQueue::take(Position position, double cost) {
  // A little more than was asked is better than a crumb left over.
  if (position->cost > 1.25 * cost) {
    if (std::optional<Work> front = cut_front(*position, cost)) {
      ++front->round->open_stretches;
      return std::move(*front);
    }
  }
  Work whole = std::move(*position);
  waiting_.erase(position);
  return whole;
}

void WorkQueue::drop_above(const Round& round, const SpanFactor& factor) {
  for (auto work = waiting_.begin(); work != waiting_.end();) {
    const Stretch& stretch = work->stretch;
    if (work->round.get() != &round || stretch.first_span != factor.span || stretch.begin <= factor.offset) {
      ++work;
    } else if (stretch.last_span == factor.span) {
      --work->round->open_stretches;
      work = waiting_.erase(work);
    } else {
      cut_at(*work++, factor.span, round.spans[factor.span].count);
    }
  }
}

double WorkQueue::waiting_cost(bool for_gmp) const {
  double cost = 0;
  for (const Work& work : waiting_) {
    if (work.for_gmp() == for_gmp) cost += work.cost;
  }
  return cost;
}

}  // namespace mersenne
