// The counts of errors that Prime95 packs into the `error-code` of a test, and other programs after it.
#pragma once

#include <string>
#include <string_view>

#include "core/base/integers.h"

namespace mersenne {

struct ErrorCounts {
  u32 jacobi = 0;
  u32 roundoff = 0;
  u32 gerbicz = 0;
};

class ErrorCode {
 public:
  // From hex digits. None at all is a clean run, and what cannot be read is not.
  static ErrorCode parse(std::string_view text);

  // Each count becomes at least this, as far as its bits reach.
  ErrorCode& raise_to(const ErrorCounts& counts);

  // Whether PrimeNet would trust a Lucas-Lehmer test that had these.
  bool is_harmless() const;
  std::string text() const;

 private:
  u32 bits_ = 0;
};

}  // namespace mersenne
