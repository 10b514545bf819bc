// Shorthands for tests that run the program.
#pragma once

#include <gmock/gmock.h>

#include "core/base/text.h"
#include "tests/support/program.h"

namespace mersenne {

inline const std::string kScanHeader = "exponent,status,factor,k_from,k_to\n";

// For command lines with no space inside a word.
inline Words words_of(std::string_view line) { return split_at(' ', line); }

// What a successful command prints.
inline std::string output_of(const TemporaryFolder& folder, const std::string& line) {
  const RunResult result = run_program(folder, words_of(line));
  EXPECT_EQ(result.status, 0) << line << '\n' << result;
  return result.out;
}

// What a successful `scan` prints after its header.
inline std::string scanned_rows(const TemporaryFolder& folder, const std::string& arguments) {
  const RunResult result = run_program(folder, words_of("scan " + arguments));
  EXPECT_EQ(result.status, 0) << arguments << '\n' << result;
  EXPECT_THAT(result.out, testing::StartsWith(kScanHeader)) << arguments;
  return result.out.substr(std::min(result.out.size(), kScanHeader.size()));
}

inline std::string scanned_rows(const std::string& arguments) {
  return scanned_rows(TemporaryFolder(), arguments);
}

// Exit 2, a message that holds `named`, and no results.
inline void expect_refused(const TemporaryFolder& folder, const std::string& line, const std::string& named) {
  const RunResult result = run_program(folder, words_of(line));
  EXPECT_EQ(result.status, 2) << line << '\n' << result;
  EXPECT_THAT(result.err, testing::HasSubstr(named)) << line;
  EXPECT_EQ(result.out, "") << line;
}

}  // namespace mersenne
