#include "core/io/input/text/typed_number.h"

#include <gmock/gmock.h>

#include "core/base/errors.h"

namespace mersenne {
namespace {

TEST(TypedNumber, IsExact) {
  for (const char* text : {"138000000", "138_000_000", "138e6", "1.38E+8", "138M", "0.138G", "138000k",
                           " +138000000.0 ", "0138000000", "2^27+3782272"}) {
    EXPECT_EQ(parse_number(text, "--k"), 138000000) << text;
  }
  EXPECT_EQ(parse_number("2^40", "--k"), u64{1} << 40);
  EXPECT_EQ(parse_number("2^256-1", "--k"), UInt256::max());
  EXPECT_EQ(parse_number("1e30", "--k").to_string(), "1" + std::string(30, '0'));
  EXPECT_EQ(parse_number("1.9850518918248920767e19", "--k").to_string(), "19850518918248920767");
  EXPECT_EQ(parse_u64("2^64-1", "Q"), ~u64{0});
  EXPECT_EQ(parse_exponent("M31", "P"), 31);
}

TEST(TypedNumber, IsRefusedByName) {
  for (const std::string text : {"",
                                 "abc",
                                 "-1",
                                 "1-2",
                                 "1.5",
                                 "1.000",
                                 "1e",
                                 "1e-3",
                                 "1.2345k",
                                 "1_",
                                 "_1",
                                 "1__0",
                                 "1,000",
                                 "2^",
                                 "2^256",
                                 "1e78",
                                 "9^99999999999999999999",
                                 "0x10",
                                 "1 2",
                                 "5MB",
                                 "M31"}) {
    EXPECT_THAT([&] { parse_number(text, "--k"); },
                testing::ThrowsMessage<UsageError>(testing::StartsWith("--k: \"" + text + "\" is")));
  }
  EXPECT_THROW(parse_u64("2^64", "Q"), UsageError);
  EXPECT_THROW(parse_u64("4", "--threads", 5, 9), UsageError);
  EXPECT_THROW(parse_u64("10", "--threads", 5, 9), UsageError);
  EXPECT_THROW(parse_exponent("1", "P"), UsageError);
  EXPECT_THROW(parse_exponent("2^63", "P"), UsageError);
}

TEST(TypedNumber, ReadsSizesInEitherKindOfUnit) {
  for (const char* text : {"6000000000", "6e9", "6G", "6GB", "6gb", "6 GB", "6000 MB"})
    EXPECT_EQ(parse_bytes(text, "Q"), 6'000'000'000U) << text;
  for (const char* text : {"1.5GiB", "1.5 gib", "1536Mi", "1610612736B"})
    EXPECT_EQ(parse_bytes(text, "Q"), u64{3} << 29) << text;
  for (const char* text : {"", "GB", "0GiB", "6iB", "6BiB", "6GG", "6 6GB", "9999999TiB"})
    EXPECT_THROW(parse_bytes(text, "Q"), UsageError) << text;
}

}  // namespace
}  // namespace mersenne
