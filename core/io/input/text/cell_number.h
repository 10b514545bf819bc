// Whole numbers as spreadsheets and people write them: 138,000,001, 138 000 001, 138000001.0, 1.38000001E+08,
// ="138000001". Text that could mean two numbers, or that has lost digits, gives none.
#pragma once

#include <string>
#include <string_view>

#include "core/base/integers.h"

namespace mersenne {

enum class NumberFlaw { None, NotANumber, NotWhole, LostDigits, AmbiguousMark, OutOfRange };

template <class Value>
struct CellValue {
  Value value{};
  NumberFlaw flaw = NumberFlaw::None;
};

// The decimal mark, '.' or ',', matters only to the likes of 100.043, which it makes ambiguous.
// The digits have no leading zeros.
CellValue<std::string> digits_in(std::string_view cell, char decimal_mark);

// Also takes M31 and M(31), and a remark after the number.
CellValue<u64> exponent_in(std::string_view cell, char decimal_mark);

// True for a flawed number too.
bool looks_like_number(std::string_view cell);

// Whether it is a grouped number with a group such as 001, which no column of numbers would hold.
bool is_surely_grouped(std::string_view text);

// Such as: "1.38E+08" is in scientific notation and has lost digits
std::string describe_flaw(std::string_view cell, NumberFlaw flaw);

}  // namespace mersenne
