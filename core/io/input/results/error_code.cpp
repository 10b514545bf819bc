#include "core/io/input/results/error_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace mersenne {
namespace {

struct ErrorField {
  unsigned shift;
  u32 most;

  u32 in(u32 bits) const { return bits >> shift & most; }
};

constexpr ErrorField kSumField{0, 0xF};
constexpr ErrorField kJacobiField{4, 0xF};
constexpr ErrorField kRoundoffField{8, 0x3F};
constexpr ErrorField kCorruptionField{14, 0x3};
constexpr ErrorField kGerbiczField{20, 0xF};
constexpr ErrorField kRepeatedField{24, 0x3F};

}  // namespace

ErrorCode ErrorCode::parse(std::string_view text) {
  ErrorCode code;
  if (!text.empty() &&
      std::from_chars(text.data(), text.data() + text.size(), code.bits_, 16).ec != std::errc())
    code.bits_ = kCorruptionField.most << kCorruptionField.shift;
  return code;
}

ErrorCode& ErrorCode::raise_to(const ErrorCounts& counts) {
  const auto raise = [&](const ErrorField& field, u32 count) {
    bits_ += (std::clamp(count, field.in(bits_), field.most) - field.in(bits_)) << field.shift;
  };
  raise(kJacobiField, counts.jacobi);
  raise(kRoundoffField, counts.roundoff);
  raise(kGerbiczField, counts.gerbicz);
  return *this;
}

// Round-off that came again on a retry is no fault of the hardware. A retry mends the errors of bits 16
// to 23.
bool ErrorCode::is_harmless() const {
  return kSumField.in(bits_) == 0 && kJacobiField.in(bits_) == 0 && kCorruptionField.in(bits_) == 0 &&
         kRoundoffField.in(bits_) <= kRepeatedField.in(bits_);
}

std::string ErrorCode::text() const { return fmt::format("{:08X}", bits_); }

}  // namespace mersenne
