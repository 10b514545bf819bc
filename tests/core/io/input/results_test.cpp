#include "core/io/input/result_reader.h"
#include "tests/core/io/input/reading.h"

namespace mersenne {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kOurHeader = "exponent,status,factor,k_from,k_to\n";
const std::string kLegacyHeader = "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n";

TEST(ResultsAsInput, PassOverWhatIsEliminated) {
  const Reading ours = read_bytes(kOurHeader +
                                  "2,prime,,,\n11,factored,23,1,1\n15,composite-exponent,,,\n17,skipped,,,\n"
                                  "67,no-factor,,1,1000\n101,composite,,,\n");
  EXPECT_EQ(ours.exponents, (Exponents{2, 17, 67}));
  EXPECT_THAT(ours.notices, HasSubstr("in.csv: passed over 3 rows already eliminated"));

  expect_read(kLegacyHeader +
                  "15,0,False,False,False\n31,0,True,True,True\n37,223,True,True,False\n"
                  "61,0,TRUE,FALSE,TRUE\n67,0,True,True,False\n",
              {31, 61});
  expect_read(
      "\xEF\xBB\xBFp,searchedMersenne,detailedCheck,passedAllTests\r\n43,True,True,False\r\n"
      "107,True,True,True\r\n",
      {107});
  expect_read(
      "{\"exponent\":11,\"status\":\"factored\",\"factor\":\"23\"}\n"
      "{\"exponent\":137,\"status\":\"factored\",\"factor\":5439042183600204290159}\n"
      "{\"exponent\":67,\"status\":\"no-factor\",\"factor\":null}\n",
      {67});
  expect_read(
      "exponent,method,iterations,status,res64\n11,ll,9,composite,00000000000006C8\n"
      "13,prp,13,probable-prime,0000000000000001\n",
      {13});
  expect_read(kOurHeader + "11,factored,23,1,1\n", {});
}

TEST(ResultsAsInput, SearchAgainWhatDoesNotHoldUp) {
  const Reading reading = read_bytes(kLegacyHeader +
                                     "61,367,True,True,False\n13,8191,True,True,False\n17,1,True,True,False\n"
                                     "19,0,False,False,False\n23,4.7E+03,True,True,False\n"
                                     "100043,1921661359223,True,True,False\n");
  EXPECT_EQ(reading.exponents, (Exponents{61, 13, 17, 19, 23}));
  EXPECT_THAT(reading.notices,
              AllOf(HasSubstr("line 2: warning: 367 is no proper divisor of M61, so 61 is searched"),
                    HasSubstr("line 3: warning: 8191"), HasSubstr("line 5: warning: the exponent"),
                    HasSubstr("lost digits"), HasSubstr("passed over 1 row already")));
  expect_read(kOurHeader + "11,factored,,,\n", {11});

  std::string many = kOurHeader;
  for (int i = 0; i < 100; ++i) many += "11,factored,67,1,3\n";
  EXPECT_EQ(lines_of(read_bytes(many).notices).size(), 21);
  EXPECT_THAT(read_bytes(many).notices, HasSubstr("80 more rows"));
}

TEST(ResultsAsInput, RefuseARowThatWasCutShortOrEdited) {
  expect_refused("{\"exponent\":11,\"status\":\"done\",\"k_to\":\"1\"}\n",
                 "line 1: \"done\" is not a status");
  expect_refused(kOurHeader + "11,factored,23,1,1\n1380", "line 3: \"\" is not a status");
  expect_refused(kLegacyHeader + "61,0,True,False,Tr", "line 2: passedAllTests is \"Tr\"");
}

TEST(ResultReader, ReadsOurLayouts) {
  const TemporaryFolder folder;
  const auto csv = open_results(
      folder.write(
          "r.csv",
          kOurHeader + "\n137,factored,5439042183600204290159,1,19850518918248920767\n31,prime,,,\n"),
      {});
  const auto json = open_results(
      folder.write(
          "r.jsonl",
          "\n\n{\"exponent\":137,\"status\":\"factored\",\"factor\":\"5439042183600204290159\","
          "\"k_from\":\"1\",\"k_to\":\"19850518918248920767\"}\n{\"exponent\":31,\"status\":\"prime\"}"),
      {});
  EXPECT_EQ(csv->layout(), ResultLayout::Csv);
  EXPECT_EQ(json->layout(), ResultLayout::JsonLines);
  for (ResultReader* reader : {csv.get(), json.get()}) {
    const ListedResult first = reader->next().value();
    EXPECT_EQ(first.line, 3);
    EXPECT_EQ(first.exponent, 137);
    EXPECT_EQ(first.status, Status::Factored);
    EXPECT_EQ(first.factor, "5439042183600204290159");
    EXPECT_EQ(first.searched, (KRange{1, *UInt256::from_decimal("19850518918248920767")}));
    const ListedResult second = reader->next().value();
    EXPECT_EQ(second.status, Status::Prime);
    EXPECT_FALSE(second.searched);
    EXPECT_FALSE(reader->next());
  }
}

TEST(ResultReader, ReadsGroupedDigits) {
  const TemporaryFolder folder;
  const auto reader = open_results(folder.write("r.csv", kOurHeader + "67,no-factor,,1,\"10,000\"\n"), {});
  EXPECT_EQ(reader->next().value().searched, (KRange{1, 10000}));
}

TEST(ResultReader, ReadsLegacyLayouts) {
  const TemporaryFolder folder;
  const std::string huge(200, '7');
  const auto reader =
      open_results(folder.write("r.csv", kLegacyHeader + "521," + huge +
                                             ",True,True,False\n31,0,True,True,True\n67,0,True,True,False\n"
                                             "15,0,False,False,False\n"),
                   {});
  EXPECT_EQ(reader->layout(), ResultLayout::Legacy);
  EXPECT_EQ(reader->next().value().factor, huge);
  for (const Status status : {Status::NoFactor, Status::Composite, Status::CompositeExponent}) {
    EXPECT_EQ(reader->next().value().status, status);
  }
  const auto older =
      open_results(folder.write("o.csv", "p,searchedMersenne,detailedCheck,passedAllTests\r\n"), {});
  EXPECT_EQ(older->layout(), ResultLayout::LegacyWithoutDivisor);
  EXPECT_FALSE(older->next());
}

TEST(ResultReader, GoesOnAfterAMalformedRow) {
  const TemporaryFolder folder;
  const auto reader = open_results(
      folder.write("r.csv", kOurHeader + "11,factored,2x,1,1\n67,no-factor,,1,\n31,prime,,,\n"), {});
  EXPECT_THAT([&] { reader->next(); }, ThrowsMessage<MalformedRow>(HasSubstr("line 2: factor \"2x\"")));
  EXPECT_THAT([&] { reader->next(); }, ThrowsMessage<MalformedRow>(HasSubstr("line 3: the row has no k_to")));
  EXPECT_EQ(reader->next().value().exponent, 31);
  EXPECT_THAT([&] { open_results(folder.write("list.csv", "p\n31\n"), {}); },
              ThrowsMessage<UsageError>(HasSubstr("list.csv: not a results file")));
}

}  // namespace
}  // namespace mersenne
