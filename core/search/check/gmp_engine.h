// The slow engine that takes any odd prime exponent and any q < 2^256. It searches what the tuned engines
// do not reach, and is their reference in tests and in `verify`.
#pragma once

#include "core/search/search_engine.h"

namespace mersenne {

class GmpEngine : public SearchEngine {
 public:
  explicit GmpEngine(unsigned threads = 1) : threads_(threads) {}

  std::string name() const override { return "gmp"; }
  std::span<const KernelSpec> kernels() override;
  unsigned concurrency() const override { return threads_; }
  double unit_seconds() const override { return 0.05; }
  SearchResult search(const WorkUnit& unit) override;

 private:
  unsigned threads_;
};

}  // namespace mersenne
