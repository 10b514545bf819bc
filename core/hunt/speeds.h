// What work costs on the chosen devices together. Each size of work is timed when it is first asked for, in a
// moment, with all that a device runs at once.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/devices/device_set.h"
#include "core/factoring/stage2/stage_2.h"
#include "core/search/pipeline/sieve_choice.h"

namespace mersenne {

class Speeds {
 public:
  virtual ~Speeds() = default;
  virtual double seconds_a_k(u64 exponent, unsigned level) = 0;
  virtual double seconds_a_squaring(u64 exponent) = 0;
  virtual Stage2Room stage_2_room(u64 exponent) = 0;
  // What the host does for a run of P-1, beside the squarings.
  virtual double host_seconds_a_pm1(u64 /*exponent*/) { return 0; }
  // A GPU is far faster with many small tests than with one.
  void expect_exponents(u64 count) { exponents_ = std::max(exponents_, count); }

 protected:
  u64 exponents_ = 1;
};

// For one thread at a time. Throws Interrupted.
class MeasuredSpeeds : public Speeds {
 public:
  MeasuredSpeeds(DeviceSet& devices, RunContext context, std::optional<KernelFamily> kernel = {},
                 SieveMode sieve = SieveMode::Auto)
      : devices_(devices), context_(std::move(context)), kernel_(kernel), sieve_(sieve) {}

  double seconds_a_k(u64 exponent, unsigned level) override;
  double seconds_a_squaring(u64 exponent) override;
  Stage2Room stage_2_room(u64 exponent) override;
  double host_seconds_a_pm1(u64 exponent) override;

  std::string device_names();

 private:
  std::vector<JobDevice> places_for(u64 exponent);
  double search_rate(SearchEngine& engine, u64 exponent, unsigned level) const;

  DeviceSet& devices_;
  const RunContext context_;
  const std::optional<KernelFamily> kernel_;
  const SieveMode sieve_;
  std::map<std::pair<int, unsigned>, double> search_seconds_;
  std::map<u64, double> squaring_seconds_;
};

}  // namespace mersenne
