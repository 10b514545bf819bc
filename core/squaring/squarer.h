// Arithmetic modulo 2^p - 1 on a few numbered registers: all that a primality test asks of a device.
#pragma once

#include <gmpxx.h>

#include <memory>
#include <string>

#include "core/base/integers.h"

namespace mersenne {

// For one thread at a time. Work may be queued; read() waits for it. A device error throws Fault.
class Squarer {
 public:
  static constexpr unsigned kRegisters = 3;

  virtual ~Squarer() = default;

  // Values lie in [0, 2^p - 1).
  virtual void write(unsigned target, const mpz_class& value) = 0;
  virtual mpz_class read(unsigned source) = 0;
  virtual void copy(unsigned target, unsigned source) = 0;

  // Replaces x with x^2 - subtrahend, `count` times. The subtrahend is 0 or 2.
  virtual void square(unsigned target, u64 count, u32 subtrahend) = 0;
  // The registers differ.
  virtual void multiply(unsigned target, unsigned source) = 0;

  // Waits for queued work, and gives its largest distance from an integer since the last call.
  // Near 0.5, the registers may be wrong. Exact arithmetic gives 0.
  virtual double take_roundoff() = 0;
  // In real words; 0 for exact arithmetic.
  virtual u32 transform_length() const = 0;
};

class SquaringDevice {
 public:
  virtual ~SquaringDevice() = default;

  // As `--device` spells it.
  virtual std::string name() const = 0;

  // A squarer with the shortest safe transform that is longer than `longer_than`.
  // Null if the device cannot serve this exponent. Thread-safe; the device starts on first use. Throws Fault.
  virtual std::unique_ptr<Squarer> make_squarer(u64 exponent, u32 longer_than) = 0;
};

}  // namespace mersenne
