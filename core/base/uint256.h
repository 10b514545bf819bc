// The type of k and q. It is plain data, so millions of rows move through the pipeline with no allocation.
// Arithmetic wraps modulo 2^256, like the built-in unsigned types.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <concepts>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/integers.h"

namespace mersenne {

class UInt256 {
 public:
  using Limbs = std::array<u64, 4>;  // least significant first

  constexpr UInt256() = default;
  constexpr UInt256(u128 value) : limbs_{static_cast<u64>(value), static_cast<u64>(value >> 64), 0, 0} {}

  static constexpr UInt256 from_limbs(const Limbs& limbs) {
    UInt256 result;
    result.limbs_ = limbs;
    return result;
  }
  static constexpr UInt256 max() { return from_limbs({~u64{0}, ~u64{0}, ~u64{0}, ~u64{0}}); }
  // Gives 0 for 256, so that power_of_two(256) - 1 is max().
  static constexpr UInt256 power_of_two(unsigned exponent) {
    UInt256 result;
    if (exponent < 256) result.limbs_[exponent / 64] = u64{1} << exponent % 64;
    return result;
  }
  // Nothing unless the text is decimal digits alone, and fits.
  static std::optional<UInt256> from_decimal(std::string_view digits);

  constexpr const Limbs& limbs() const { return limbs_; }
  constexpr bool fits_u64() const { return (limbs_[1] | limbs_[2] | limbs_[3]) == 0; }
  constexpr u64 low64() const { return limbs_[0]; }
  constexpr u128 low128() const { return u128{limbs_[1]} << 64 | limbs_[0]; }
  constexpr unsigned bit_width() const {
    for (unsigned i = 4; i-- > 0;) {
      if (limbs_[i] != 0) return 64 * i + static_cast<unsigned>(std::bit_width(limbs_[i]));
    }
    return 0;
  }
  double to_double() const;
  std::string to_string() const;

  friend constexpr bool operator==(const UInt256&, const UInt256&) = default;
  friend constexpr std::strong_ordering operator<=>(const UInt256& a, const UInt256& b) {
    for (unsigned i = 3; i > 0; --i) {
      if (a.limbs_[i] != b.limbs_[i]) return a.limbs_[i] <=> b.limbs_[i];
    }
    return a.limbs_[0] <=> b.limbs_[0];
  }

  constexpr UInt256& operator+=(const UInt256& other) {
    u128 carry = 0;
    for (unsigned i = 0; i < 4; ++i) {
      carry = (carry >> 64) + limbs_[i] + other.limbs_[i];
      limbs_[i] = static_cast<u64>(carry);
    }
    return *this;
  }
  constexpr UInt256& operator-=(const UInt256& other) {
    u128 difference = 0;
    for (unsigned i = 0; i < 4; ++i) {
      difference = u128{limbs_[i]} - other.limbs_[i] - (difference >> 127);
      limbs_[i] = static_cast<u64>(difference);
    }
    return *this;
  }
  friend constexpr UInt256 operator+(UInt256 a, const UInt256& b) { return a += b; }
  friend constexpr UInt256 operator-(UInt256 a, const UInt256& b) { return a -= b; }
  friend constexpr UInt256 operator*(UInt256 a, u64 factor) {
    u128 carry = 0;
    for (u64& limb : a.limbs_) {
      carry = (carry >> 64) + u128{limb} * factor;
      limb = static_cast<u64>(carry);
    }
    return a;
  }
  friend UInt256 operator/(const UInt256& a, u64 divisor);
  friend u64 operator%(const UInt256& a, u64 divisor);
  friend std::ostream& operator<<(std::ostream& out, const UInt256& value);

 private:
  Limbs limbs_{};
};

}  // namespace mersenne
