// Reads bytes as `scan` would read a file named in.csv.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include "core/base/errors.h"
#include "core/io/input/exponent_source.h"
#include "tests/support/files.h"
#include "tests/support/notice_capture.h"

namespace mersenne {

using Exponents = std::vector<u64>;

inline Exponents drain(ExponentSource& source) {
  Exponents exponents;
  std::array<InputExponent, 7> batch;
  while (const size_t count = source.read(batch)) {
    for (size_t i = 0; i < count; ++i) exponents.push_back(batch[i].exponent);
  }
  return exponents;
}

struct Reading {
  Exponents exponents;
  std::string refusal;
  std::string notices;
};

inline Reading read_bytes(std::string_view bytes, const std::string& column = {}) {
  const TemporaryFolder folder;
  const NoticeCapture notices;
  Reading reading;
  try {
    reading.exponents = drain(*exponents_from_file(folder.write("in.csv", bytes), column, notices.context()));
  } catch (const UsageError& error) {
    reading.refusal = error.what();
  }
  reading.notices = notices.text();
  return reading;
}

inline void expect_read(std::string_view bytes, const Exponents& expected, const std::string& column = {}) {
  const Reading reading = read_bytes(bytes, column);
  EXPECT_EQ(reading.exponents, expected) << bytes.substr(0, 200) << "\n" << reading.refusal;
  EXPECT_EQ(reading.refusal, "");
}

inline void expect_refused(std::string_view bytes, const std::string& message,
                           const std::string& column = {}) {
  const std::string refusal = read_bytes(bytes, column).refusal;
  EXPECT_THAT(refusal, testing::AllOf(testing::HasSubstr("in.csv"), testing::HasSubstr(message)))
      << bytes.substr(0, 200);
}

}  // namespace mersenne
