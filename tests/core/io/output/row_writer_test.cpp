#include "core/io/output/row_writer.h"

#include <gtest/gtest.h>

#include <string>

namespace mersenne {
namespace {

const std::vector<Row> kOneOfEach = {
    {37, Status::Factored, {1, 3}}, {61, Status::NoFactor, {1, 1000}}, {31, Status::Prime},
    {67, Status::Composite},        {15, Status::CompositeExponent},   {17, Status::Skipped}};

std::string written(ResultLayout layout, const std::vector<Row>& rows,
                    RowWriter::Header header = RowWriter::Header::Write) {
  std::string text;
  RowWriter writer(
      layout, [&](std::string_view block) { text += block; }, header);
  writer.write(rows);
  writer.finish();
  return text;
}

TEST(RowWriter, WritesCsv) {
  EXPECT_EQ(written(ResultLayout::Csv, kOneOfEach),
            "exponent,status,factor,k_from,k_to\n"
            "37,factored,223,1,3\n"
            "61,no-factor,,1,1000\n"
            "31,prime,,,\n"
            "67,composite,,,\n"
            "15,composite-exponent,,,\n"
            "17,skipped,,,\n");
}

TEST(RowWriter, WritesJsonLinesWithLargeNumbersAsStrings) {
  EXPECT_EQ(written(ResultLayout::JsonLines, {kOneOfEach.begin(), kOneOfEach.begin() + 3}),
            R"({"exponent":37,"status":"factored","factor":"223","k_from":"1","k_to":"3"}
{"exponent":61,"status":"no-factor","factor":null,"k_from":"1","k_to":"1000"}
{"exponent":31,"status":"prime","factor":null,"k_from":null,"k_to":null}
)");
}

TEST(RowWriter, WritesBothLegacyLayoutsWithNoRowForASkippedExponent) {
  EXPECT_EQ(written(ResultLayout::Legacy, kOneOfEach),
            "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n"
            "37,223,True,True,False\n"
            "61,0,True,False,True\n"
            "31,0,True,True,True\n"
            "67,0,True,True,False\n"
            "15,0,False,False,False\n");
  EXPECT_EQ(written(ResultLayout::LegacyWithoutDivisor, {kOneOfEach[0], kOneOfEach[1]}),
            "p,searchedMersenne,detailedCheck,passedAllTests\n37,True,True,False\n61,True,False,True\n");
}

TEST(RowWriter, KeepsEveryDigitPast64Bits) {
  const UInt256 k = *UInt256::from_decimal("19850518918248920767");
  EXPECT_EQ(written(ResultLayout::Csv, {{137, Status::Factored, {u64{1} << 63, k}}}, RowWriter::Header::Omit),
            "137,factored,5439042183600204290159,9223372036854775808,19850518918248920767\n");
}

TEST(RowWriter, HoldsTheHeaderBackUntilItIsDue) {
  std::string text;
  RowWriter writer(ResultLayout::Csv, [&](std::string_view block) { text += block; });
  EXPECT_EQ(text, "");
  writer.finish();
  writer.finish();
  EXPECT_EQ(text, header_of(ResultLayout::Csv));
}

TEST(RowWriter, PassesOnWholeLinesOfTheLongestRows) {
  const Row longest{kExponentLimit - 1, Status::Factored, {UInt256::max() - 1, UInt256::max() - 1}};
  const std::string line = written(ResultLayout::JsonLines, {longest});
  const std::vector<Row> rows(3000, longest);
  size_t blocks = 0;
  size_t bytes = 0;
  RowWriter(ResultLayout::JsonLines, [&](std::string_view block) {
    EXPECT_EQ(block.size() % line.size(), 0U);
    EXPECT_TRUE(block.ends_with(line));
    ++blocks;
    bytes += block.size();
  }).write(rows);
  EXPECT_GT(blocks, 1U);
  EXPECT_EQ(bytes, rows.size() * line.size());
}

}  // namespace
}  // namespace mersenne
