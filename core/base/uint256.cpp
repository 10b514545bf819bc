#include "core/base/uint256.h"

#include <algorithm>
#include <ostream>

#include "core/base/big_integer.h"

namespace mersenne {

std::optional<UInt256> UInt256::from_decimal(std::string_view digits) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  if (digits.empty() || !std::all_of(digits.begin(), digits.end(), is_digit)) return std::nullopt;
  static const UInt256 largest_tenth = max() / 10;
  UInt256 value;
  for (const char digit : digits) {
    if (value > largest_tenth) return std::nullopt;
    const UInt256 shifted = value * 10;
    value = shifted + static_cast<u64>(digit - '0');
    if (value < shifted) return std::nullopt;
  }
  return value;
}

double UInt256::to_double() const {
  double value = 0;
  for (unsigned i = 4; i-- > 0;) value = value * 0x1p64 + static_cast<double>(limbs_[i]);
  return value;
}

std::string UInt256::to_string() const {
  return fits_u64() ? std::to_string(low64()) : to_mpz(*this).get_str();
}

UInt256 operator/(const UInt256& a, u64 divisor) {
  if (a.fits_u64()) return a.low64() / divisor;
  UInt256 quotient;
  mpn_divrem_1(quotient.limbs_.data(), 0, a.limbs_.data(), 4, divisor);
  return quotient;
}

u64 operator%(const UInt256& a, u64 divisor) {
  return a.fits_u64() ? a.low64() % divisor : mpn_mod_1(a.limbs_.data(), 4, divisor);
}

std::ostream& operator<<(std::ostream& out, const UInt256& value) { return out << value.to_string(); }

}  // namespace mersenne
