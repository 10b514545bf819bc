// A device that loses a factor, and passes that unit's checks.

#include <gmock/gmock.h>

#include "core/base/errors.h"
#include "core/ledger/ledger.h"
#include "tests/core/search/pipeline/scan_fixture.h"

namespace mersenne {
namespace {

using testing::HasSubstr;

constexpr u64 kExponent = 138'000'133;  // 3036002927 divides, at k = 11

void drop_hits(SearchResult& result, size_t first_span, size_t end_span) {
  std::erase_if(result.matches, [&](const Match& match) {
    const u32 span = result.pieces[match.piece].span;
    return match.residue_word == 0 && first_span <= span && span < end_span;
  });
}

class ScanRecheck : public ScanTest {
 protected:
  ScanRecheck() {
    services.engines = {{gpu}, cpu};
    services.ledger = &ledger;
  }

  // Its first unit loses its hits. All later ones fail their check.
  void make_the_gpu_decay() {
    gpu->after = [this](const WorkUnit& unit, SearchResult& result) {
      if (gpu->units == 1) return drop_hits(result, 0, unit.asked_spans().size());
      --result.tally.positions;
    };
  }

  std::shared_ptr<WatchedEngine> gpu = std::make_shared<WatchedEngine>("cuda:0", 1);
  Ledger ledger{folder / "db", services.context};
};

TEST_F(ScanRecheck, ADeviceThatBeginsToDropEveryHitFailsAtOnce) {
  gpu->after = [&](const WorkUnit& unit, SearchResult& result) {
    if (gpu->units > 1) drop_hits(result, 0, unit.spans.size());
  };
  EXPECT_EQ(scan({1277}, Depth::of_k(1, 100)), "1277,no-factor,1,100\n");
  EXPECT_EQ(notices.text(), "");
  EXPECT_EQ(scan({kExponent}, Depth::of_k(1, 100)), "138000133,factored,3036002927,1,11\n");
  EXPECT_THAT(notices.text(), HasSubstr("known divisor"));
}

TEST_F(ScanRecheck, AMissedKnownDivisorPutsEarlierUnitsInDoubt) {
  gpu->after = [&](const WorkUnit& unit, SearchResult& result) {
    if (gpu->units <= 2)
      drop_hits(result, 0, gpu->units == 1 ? unit.asked_spans().size() : unit.spans.size());
  };
  EXPECT_EQ(scan({kExponent}, Depth::of_k(1, 5'000'000)), "138000133,factored,3036002927,1,11\n");
}

TEST_F(ScanRecheck, AFactorThatHalfDoneWorkMissedIsFoundAndNamed) {
  const KRange range{3'000'000, 10'000'000};  // 104272300687 divides M10009, at k = 5208927
  const SearchedPart all_regions{10'009, {range, {0, region_numbers(10'009) - 1}}};
  ledger.record({}, {}, {&all_regions, 1});
  request.recheck = true;
  EXPECT_EQ(scan({10'009}, Depth::of_k(range.first, range.last)),
            "10009,factored,104272300687,3000000,5208927\n");
  EXPECT_THAT(notices.text(), HasSubstr("104272300687 of M10009 had been missed"));
  EXPECT_EQ(summary.missed_factors, 1U);
  EXPECT_TRUE(ledger.look_up(10'009).begun.empty());
}

TEST_F(ScanRecheck, WhatARetiredDeviceDidIsSearchedAgainBeforeItsRowsAreWritten) {
  make_the_gpu_decay();
  EXPECT_EQ(scan({kExponent}, Depth::of_k(1, 5'000'000)), "138000133,factored,3036002927,1,11\n");
  EXPECT_THAT(notices.text(), HasSubstr("the factor 3036002927 of M138000133 had been missed"));
  EXPECT_EQ(ledger.look_up(kExponent).factor_ks, std::vector<UInt256>{11});
}

TEST_F(ScanRecheck, ARowThatWasWrittenAlreadyEndsTheRunAndTheLedgerIsCorrected) {
  make_the_gpu_decay();
  ASSERT_EQ(scan({kExponent}, Depth::of_k(1, 100)), "138000133,no-factor,1,100\n");
  EXPECT_THAT([&] { scan({1277}, Depth::of_k(1, 5'000'000)); },
              testing::ThrowsMessage<Fault>(HasSubstr("written already lack 1 factor")));
  EXPECT_EQ(scan({kExponent}, Depth::of_k(1, 100)), "138000133,factored,3036002927,1,11\n");
}

}  // namespace
}  // namespace mersenne
