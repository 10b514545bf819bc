#include "core/io/input/text/cell_number.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "core/io/input/text/cells.h"
#include "core/math/k_range.h"

namespace mersenne {
namespace {

using Digits = CellValue<std::string>;

Digits flawed(NumberFlaw flaw) { return {{}, flaw}; }

bool all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }
bool all_zeros(std::string_view text) { return text.find_first_not_of('0') == std::string_view::npos; }

Digits without_leading_zeros(std::string_view digits) {
  return {std::string(digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1)))};
}

// What was written as a floating-point number is exact only below 2^53.
Digits from_floating_point(std::string_view digits) {
  const Digits number = without_leading_zeros(digits);
  const std::optional<UInt256> value = UInt256::from_decimal(number.value);
  return value && value->bit_width() <= 53 ? number : flawed(NumberFlaw::LostDigits);
}

// One byte for each digit and each mark.
std::string in_ascii(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    size_t length = leading_blank(text);
    if (length != 0 && static_cast<u8>(text.front()) >= ' ') {
      ascii.push_back(' ');
    } else if (text.starts_with("\u2019")) {
      length = 3;
      ascii.push_back('\'');
    } else if (text.size() >= 3 && text.starts_with("\xEF\xBC")) {  // the full-width forms of '!' to '_'
      length = 3;
      ascii.push_back(static_cast<char>(text[2] - '\x80' + ' '));
    } else {
      length = 1;
      ascii.push_back(text.front());
    }
    text.remove_prefix(length);
  }
  return ascii;
}

// Takes off what keeps a spreadsheet from rounding, and quotes of other kinds.
std::string_view unwrapped(std::string_view text) {
  if (text.starts_with("=\"") && text.ends_with('"')) {
    text.remove_prefix(1);
    while (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) {
      text = text.substr(1, text.size() - 2);
    }
  } else if (text.starts_with('\'')) {
    text.remove_prefix(1);
    if (text.ends_with('\'')) text.remove_suffix(1);
  }
  return trimmed(text);
}

// Groups of three under one mark, or India's 13,80,00,001. Nothing if it is neither.
std::optional<std::string> ungrouped(std::string_view text) {
  if (all_digits(text)) return std::string(text);
  const size_t first_mark = text.find_first_of(",. _'");
  if (first_mark > 3 || text.starts_with('0')) return std::nullopt;
  const char mark = text[first_mark];
  std::string digits(text.substr(0, first_mark));
  const size_t inner_size =
      mark == ',' && first_mark < 3 && text.find(',', first_mark + 1) == first_mark + 3 ? 2 : 3;
  for (text.remove_prefix(first_mark); !text.empty();) {
    const size_t size = text.size() == 4 ? 3 : inner_size;
    if (text.front() != mark || text.size() <= size || (size == 2 && text.size() == 3)) return std::nullopt;
    digits += text.substr(1, size);
    text.remove_prefix(size + 1);
  }
  if (first_mark == 0 || !all_digits(digits)) return std::nullopt;
  return digits;
}

Digits scientific_digits(std::string_view mantissa, std::string_view power_text) {
  const size_t mark = std::min(mantissa.find_first_of(".,"), mantissa.size());
  const std::string digits =
      std::string(mantissa.substr(0, mark)).append(mantissa.substr(std::min(mark + 1, mantissa.size())));
  const bool negative = power_text.starts_with('-');
  if (negative || power_text.starts_with('+')) power_text.remove_prefix(1);
  if (mark == 0 || !all_digits(digits) || !all_digits(power_text) || power_text.size() > 4) {
    return flawed(NumberFlaw::NotANumber);
  }
  const size_t power = std::stoul(std::string(power_text));
  if (negative && power != 0) return flawed(NumberFlaw::NotWhole);
  if (mark + power > digits.size()) return flawed(NumberFlaw::LostDigits);
  if (!all_zeros(std::string_view(digits).substr(mark + power))) return flawed(NumberFlaw::NotWhole);
  return from_floating_point(std::string_view(digits).substr(0, mark + power));
}

Digits ascii_digits(std::string_view text, char decimal_mark) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (const size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    return scientific_digits(text.substr(0, e), text.substr(e + 1));
  }
  if (const std::optional<std::string> digits = ungrouped(text)) {
    const bool ambiguous = digits->size() + 1 == text.size() && text[text.size() - 4] == decimal_mark;
    return ambiguous ? flawed(NumberFlaw::AmbiguousMark) : without_leading_zeros(*digits);
  }
  const size_t mark = text.find_last_of(".,");
  if (mark == std::string_view::npos || text.find(text[mark]) != mark) return flawed(NumberFlaw::NotANumber);
  const std::optional<std::string> whole = ungrouped(text.substr(0, mark));
  const std::string_view fraction = text.substr(mark + 1);
  if (!whole || !std::ranges::all_of(fraction, is_digit)) return flawed(NumberFlaw::NotANumber);
  return all_zeros(fraction) ? from_floating_point(*whole) : flawed(NumberFlaw::NotWhole);
}

std::string_view without_m(std::string_view text) {
  if (!text.starts_with('M') && !text.starts_with('m')) return text;
  text.remove_prefix(1);
  if (text.starts_with('(') && text.ends_with(')')) return text.substr(1, text.size() - 2);
  return text.substr(text.starts_with('_') || text.starts_with(' ') ? 1 : 0);
}

// Nothing unless the text is digits alone, and an exponent.
std::optional<u64> plain_exponent(std::string_view text) {
  u64 value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole && value >= 2 && value < kExponentLimit ? std::optional(value) : std::nullopt;
}

}  // namespace

Digits digits_in(std::string_view cell, char decimal_mark) {
  if (all_digits(cell)) return without_leading_zeros(cell);
  return ascii_digits(unwrapped(in_ascii(cell)), decimal_mark);
}

CellValue<u64> exponent_in(std::string_view cell, char decimal_mark) {
  if (const std::optional<u64> value = plain_exponent(cell)) return {*value};
  const std::string ascii = in_ascii(without_remark(cell));
  const std::string_view text = without_m(unwrapped(ascii));
  const bool negative = text.starts_with('-');
  // No prime ends in 000, so 127,000 may well be 127, whatever the file's decimal mark.
  if (text.ends_with(",000") || text.ends_with(".000")) decimal_mark = text[text.size() - 4];
  const Digits digits = ascii_digits(text.substr(negative ? 1 : 0), decimal_mark);
  if (digits.flaw != NumberFlaw::None) return {0, digits.flaw};
  const std::optional<u64> value = plain_exponent(digits.value);
  if (negative || !value) return {0, NumberFlaw::OutOfRange};
  return {*value};
}

bool looks_like_number(std::string_view cell) {
  return exponent_in(cell, '.').flaw != NumberFlaw::NotANumber;
}

bool is_surely_grouped(std::string_view text) {
  const bool zero_leads =
      text.find(",0") != std::string_view::npos || text.find(" 0") != std::string_view::npos;
  return zero_leads && ungrouped(without_m(text));
}

std::string describe_flaw(std::string_view cell, NumberFlaw flaw) {
  const std::string text = quoted_excerpt(cell);
  switch (flaw) {
    case NumberFlaw::NotWhole:
      return text + " is not a whole number";
    case NumberFlaw::LostDigits:
      return text +
             (cell.find_first_of("eE") != std::string_view::npos
                  ? " is in scientific notation and has lost digits"
                  : " was saved as a floating-point number and may have lost digits") +
             "; save the column as text";
    case NumberFlaw::AmbiguousMark:
      return text + " is ambiguous, as its mark may group digits or begin a fraction; write digits alone";
    case NumberFlaw::OutOfRange:
      return text + " is out of range: an exponent is at least 2 and below 2^63";
    case NumberFlaw::None:
    case NumberFlaw::NotANumber:
      break;
  }
  return text + " is not a number";
}

}  // namespace mersenne
