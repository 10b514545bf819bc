// One line of results. It is plain data, and what it claims depends on the question alone.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "core/math/k_range.h"

namespace mersenne {

enum class Status : u8 {
  Factored,           // factor() is a factor, and no unlisted one has its k in the range
  NoFactor,           // no factor has its k in the range, which may be empty
  Prime,              // proved
  Composite,          // a primality test failed
  CompositeExponent,  // p is not prime
  Skipped,            // left out by a filter; nothing is claimed
  ProbablePrime,      // passed a PRP test
};
inline constexpr std::size_t kStatusCount = 7;

constexpr std::string_view name_of(Status status) {
  constexpr std::string_view kNames[kStatusCount] = {
      "factored", "no-factor", "prime", "composite", "composite-exponent", "skipped", "probable-prime"};
  return kNames[static_cast<std::size_t>(status)];
}

struct Row {
  u64 exponent = 0;
  Status status = Status::Skipped;
  KRange range;  // k_from and k_to; all zero unless has_range()

  constexpr bool has_range() const { return status == Status::Factored || status == Status::NoFactor; }
  constexpr UInt256 factor() const { return candidate_at(exponent, range.last); }  // of a Factored row
  friend constexpr bool operator==(const Row&, const Row&) = default;
};

class RowSink {
 public:
  virtual ~RowSink() = default;

  // Calls come in input order and never overlap. The rows of one input row come in one call, and are
  // final: a sink that shows progress may flush after each call.
  virtual void write(std::span<const Row> rows) = 0;

  // A factor that a faulty device had missed, in rows that were written, perhaps by an earlier scan. False if
  // it is too late for that.
  virtual bool amend(const Row& /*factor*/) { return false; }
};

}  // namespace mersenne
