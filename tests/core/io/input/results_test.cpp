#include "tests/core/io/input/reading.h"

namespace mersenne {
namespace {

using testing::AllOf;
using testing::HasSubstr;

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
  expect_read(kOurHeader + "2203,composite,,,\n2207,composite,,,\n", {2203});
  expect_read("exponent,method,iterations,status,res64\n2207,ll,2205,composite,0000000000000000\n", {2207});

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

}  // namespace
}  // namespace mersenne
