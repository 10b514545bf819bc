// Work that holds a squaring device for seconds to weeks, such as a primality test.
#pragma once

#include "core/base/run_context.h"
#include "core/squaring/squarer.h"

namespace mersenne {

// Its steps come one at a time, though not all on one thread. Each throws Interrupted on a stop, once it has
// saved what it can.
class LongJob {
 public:
  virtual ~LongJob() = default;

  // Jobs on one exponent share files, so they never run at the same time.
  virtual u64 exponent() const = 0;

  // Takes up saved work. False if nothing is left for a device to do.
  virtual bool begin(const RunContext& context) = 0;
  // Goes on to the end. False if the device declines. A Fault means that the device failed, or that errors
  // persist on it. After either, and after Interrupted, another device can go on.
  virtual bool run_on(SquaringDevice& device, const RunContext& context) = 0;
  // The host's part, while the device is free for the next job. Only after one of those has left nothing to
  // do.
  virtual void finish(const RunContext& context) = 0;
};

// All three steps, on the calling thread and with GMP.
void run_with_gmp(LongJob& job, const RunContext& context);

}  // namespace mersenne
