#include "core/compat/legacy/legacy_exponents.h"

#include <algorithm>
#include <unordered_set>

#include "core/base/stop.h"

namespace mersenne {
namespace {

class FilteredExponents : public ExponentSource {
 public:
  FilteredExponents(std::unique_ptr<ExponentSource> source, std::function<bool(u64)> keep,
                    std::stop_token stop)
      : source_(std::move(source)), keep_(std::move(keep)), stop_(std::move(stop)) {}

  std::size_t read(std::span<InputExponent> batch) override {
    std::size_t kept = 0;
    while (kept == 0) {
      throw_if_stopped(stop_);
      const std::size_t count = source_->read(batch);
      if (count == 0) break;
      for (const InputExponent& input : batch.first(count)) {
        if (keep_(input.exponent)) batch[kept++] = input;
      }
    }
    return kept;
  }

  std::optional<double> share_read() const override { return source_->share_read(); }

 private:
  std::unique_ptr<ExponentSource> source_;
  std::function<bool(u64)> keep_;
  std::stop_token stop_;
};

// Files of exponents are nearly always ascending, and a vector holds those in a quarter of a set's room.
class SeenExponents {
 public:
  bool insert(u64 exponent) {
    if (ascending_.empty() || exponent > ascending_.back()) {
      ascending_.push_back(exponent);
      return true;
    }
    return !std::binary_search(ascending_.begin(), ascending_.end(), exponent) &&
           others_.insert(exponent).second;
  }

 private:
  std::vector<u64> ascending_;
  std::unordered_set<u64> others_;
};

}  // namespace

std::unique_ptr<ExponentSource> exponents_by_bit_increment(u64 first, u64 last) {
  std::vector<u64> exponents;
  for (u128 p = first; p <= last; p += (7 - p % 6) % 6) {
    exponents.push_back(static_cast<u64>(p));
    p = 2 * p + 1;
  }
  return exponents_from_list(std::move(exponents));
}

std::unique_ptr<ExponentSource> distinct_exponents(std::unique_ptr<ExponentSource> source, u64 first,
                                                   u64 last, const std::stop_token& stop) {
  return exponents_where(
      std::move(source),
      [=, seen = SeenExponents()](u64 exponent) mutable {
        return first <= exponent && exponent <= last && seen.insert(exponent);
      },
      stop);
}

std::unique_ptr<ExponentSource> exponents_where(std::unique_ptr<ExponentSource> source,
                                                std::function<bool(u64)> keep, const std::stop_token& stop) {
  return std::make_unique<FilteredExponents>(std::move(source), std::move(keep), stop);
}

std::vector<u64> first_exponents(ExponentSource& source, u64 count) {
  std::vector<InputExponent> batch(count);
  std::vector<u64> exponents;
  while (exponents.size() < count) {
    const std::size_t read = source.read(std::span(batch).first(count - exponents.size()));
    if (read == 0) break;
    for (std::size_t i = 0; i < read; ++i) exponents.push_back(batch[i].exponent);
  }
  return exponents;
}

}  // namespace mersenne
