// A dialect of results in words is a table of the lines that its program writes.
#pragma once

#include <array>
#include <deque>
#include <span>
#include <string_view>

#include "core/io/input/results/claim_writer.h"

namespace mersenne {

// What a line leaves for a later one.
struct LogMemory {
  u64 cofactor_exponent = 0;          // of a test whose known factors are still to come
  std::deque<HeldLine> factors;       // whose exponent is still to come
  std::deque<HeldLine> lost_factors;  // whose exponent never came
};

struct LogLine {
  // Without the time and the user that may come first, and with one space for each run of blanks.
  std::string_view text;
  std::array<std::string_view, 4> fields;  // what the pattern's #, $ and @ stand for
  ClaimWriter& out;
  LogMemory* memory = nullptr;  // in a log

  // The word after the first `mark`; empty if there is none.
  std::string_view word_after(std::string_view mark) const;
};

// A pattern fits the beginning of a line. # stands for digits, $ for a word, which may be empty, @ for the
// rest of the line, and * for any text up to the first place where what follows it fits. A space may be
// missing.
bool fits_pattern(std::string_view text, std::string_view pattern, std::array<std::string_view, 4>& fields);

struct LineForm {
  std::string_view pattern;
  void (*read)(const LogLine&);  // the first field is the exponent, and the row has it already
};

struct LogDialect {
  std::span<const LineForm> results;          // in the order in which they are tried
  std::span<const LineForm> other_lines;      // that hold a fact, but no exponent
  std::span<const std::string_view> chatter;  // patterns of the lines that hold no result
};

extern const LogDialect kPrime95Log;
extern const LogDialect kMfaktcLog;
extern const LogDialect kCudaLucasLog;
extern const LogDialect kMlucasLog;

// Readers that several dialects share.

// For a result that the ledger cannot hold.
template <Omission kind>
void pass_over_line(const LogLine& line) {
  line.out.pass_over(kind, line.text);
}
// From "B1=..." and "B2=...".
void read_pm1_words(const LogLine& line);

}  // namespace mersenne
