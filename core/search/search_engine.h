// An engine searches work units on one device. It knows nothing of files, ledgers or other engines.
#pragma once

#include <span>
#include <string>

#include "core/search/work_unit.h"

namespace mersenne {

// Tuned engines take p >= 13, so that p divides no wheel, and q < 2^96. The GMP engine takes the rest.
inline constexpr u64 kSmallestTunedExponent = 13;
inline constexpr unsigned kTunedCandidateBits = 96;

class SearchEngine {
 public:
  virtual ~SearchEngine() = default;

  // As `--device` spells it, such as "cpu" or "cuda:0".
  virtual std::string name() const = 0;

  // Every kernel that search() may use, the preferred ones first.
  virtual std::span<const KernelSpec> kernels() = 0;

  // How many calls of search() at once keep the device busy.
  virtual unsigned concurrency() const = 0;

  // How long one call should take to spread its set-up. Callers size units from the measured rate.
  virtual double unit_seconds() const = 0;
  // How long concurrency() calls must take to tell the rate.
  virtual double probe_seconds() const { return unit_seconds() / 12; }

  // Thread-safe. A device starts on first use, here or in kernels(). Throws Fault on a device error.
  virtual SearchResult search(const WorkUnit& unit) = 0;
};

}  // namespace mersenne
