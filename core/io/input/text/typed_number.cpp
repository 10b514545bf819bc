#include "core/io/input/text/typed_number.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "core/base/big_integer.h"
#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/io/input/text/cells.h"
#include "core/math/k_range.h"

namespace mersenne {
namespace {

// sum = term {("+" | "-") term};  term = digits "^" digits | digits ["." digits] ["e" ["+"] digits | suffix]
class TypedNumber {
 public:
  TypedNumber(std::string_view text, std::string_view what)
      : text_(text), rest_(trimmed(text)), what_(what) {}

  void allow_m() { accept("Mm"); }

  UInt256 sum() {
    if (rest_.starts_with('-')) refuse("is negative");
    accept("+");
    mpz_class value = term();
    while (const char sign = accept("+-")) value += sign == '+' ? term() : mpz_class(-term());
    if (!rest_.empty()) refuse_form();
    if (value < 0) refuse("is negative");
    if (mpz_sizeinbase(value.get_mpz_t(), 2) > 256) refuse_size();
    return to_uint256(value);
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw UsageError(fmt::format("{}: {} {}", what_, quoted_excerpt(text_), why));
  }

 private:
  [[noreturn]] void refuse_form() const {
    refuse("is not a number; write one like 138000000, 138_000_000, 138e6, 138M or 2^40");
  }
  [[noreturn]] void refuse_size() const { refuse("is too large"); }

  // The character, or 0.
  char accept(std::string_view any_of) {
    if (rest_.empty() || any_of.find(rest_.front()) == std::string_view::npos) return 0;
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  std::string digits() {
    constexpr size_t kMostDigits = 256;
    std::string taken;
    do {
      if (rest_.empty() || !is_digit(rest_.front())) refuse_form();
      while (const char digit = accept("0123456789")) taken.push_back(digit);
    } while (accept("_"));
    if (taken.size() > kMostDigits) refuse_size();
    return taken;
  }

  unsigned small_power() {
    const mpz_class power(digits(), 10);
    if (power > 256) refuse_size();
    return static_cast<unsigned>(to_uint256(power).low64());
  }

  static mpz_class raised(const mpz_class& base, unsigned power) {
    mpz_class result;
    mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), power);
    return result;
  }

  unsigned power_of_ten() {
    if (accept("eE")) {
      accept("+");
      return small_power();
    }
    unsigned power = 0;
    for (const std::string_view suffix : {"kK", "mM", "gG", "tT"}) {
      power += 3;
      if (accept(suffix)) return power;
    }
    return 0;
  }

  mpz_class term() {
    const std::string whole = digits();
    if (accept("^")) return raised(mpz_class(whole, 10), small_power());
    const std::string fraction = accept(".") ? digits() : "";
    const unsigned power = power_of_ten();
    if (power == 0 && fraction == "000") refuse("is ambiguous; write digits alone");
    const mpz_class scaled = mpz_class(whole + fraction, 10) * raised(10, power);
    const mpz_class unit = raised(10, static_cast<unsigned>(fraction.size()));
    if (scaled % unit != 0) refuse("is not a whole number");
    return scaled / unit;
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view what_;
};

}  // namespace

UInt256 parse_number(std::string_view text, std::string_view what) { return TypedNumber(text, what).sum(); }

u64 parse_u64(std::string_view text, std::string_view what, u64 least, u64 most) {
  TypedNumber number(text, what);
  const UInt256 value = number.sum();
  if (value < least) number.refuse(fmt::format("is too small: the least is {}", least));
  if (value > most) number.refuse(fmt::format("is too large: the most is {}", most));
  return value.low64();
}

u64 parse_exponent(std::string_view text, std::string_view what) {
  TypedNumber number(text, what);
  number.allow_m();
  const UInt256 value = number.sum();
  if (value < 2 || value >= kExponentLimit) {
    number.refuse("is out of range: an exponent is at least 2 and below 2^63");
  }
  return value.low64();
}

u64 parse_bytes(std::string_view text, std::string_view what) {
  const std::string lower = lower_case(trimmed(text));
  const size_t unit_start = lower.find_last_not_of("kmgtib") + 1;
  std::string_view unit = std::string_view(lower).substr(unit_start);
  if (unit.ends_with('b')) unit.remove_suffix(1);
  // How many thousands stand for 1024.
  const size_t binary = unit.size() == 2 && unit[1] == 'i' ? std::string_view("kmgt").find(unit[0]) + 1 : 0;
  if (binary > 0) unit.remove_suffix(1);
  u64 bytes = 0;
  try {
    bytes = parse_u64(std::string(trimmed(lower.substr(0, unit_start))).append(unit), what, 1, u64{1} << 53);
  } catch (const UsageError&) {
    throw UsageError(
        fmt::format("{}: {} is not a size; write one like 6GB or 1.5GiB", what, quoted_excerpt(text)));
  }
  for (size_t i = 0; i < binary; ++i) bytes = bytes * 1024 / 1000;
  return bytes;
}

}  // namespace mersenne
