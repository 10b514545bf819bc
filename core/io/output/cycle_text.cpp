#include "core/io/output/cycle_text.h"

#include <algorithm>
#include <charconv>

namespace mersenne {

std::string cycle_rows(std::span<const DivisorCycle> cycles) {
  u64 largest = 0;
  for (const auto& [divisor, cycle] : cycles) largest = std::max({largest, divisor, cycle});
  const size_t digits = std::to_string(largest).size();
  std::string text(cycles.size() * 2 * (digits + 1), '\0');
  char* end = text.data();
  for (const auto& [divisor, cycle] : cycles) {
    end = std::to_chars(end, end + digits, divisor).ptr;
    *end++ = ',';
    end = std::to_chars(end, end + digits, cycle).ptr;
    *end++ = '\n';
  }
  text.resize(end - text.data());
  return text;
}

}  // namespace mersenne
