// Shares cover the question once, cost about the same, and merge into the single run's answer.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "core/base/errors.h"
#include "core/ledger/ledger.h"
#include "tests/core/search/pipeline/scan_fixture.h"

namespace mersenne {
namespace {

std::vector<Question> tasks_of_share(const std::vector<u64>& exponents, const Depth& depth, Shard shard,
                                     bool may_cut = true) {
  const auto source = exponents_from_list(exponents);
  const auto all = questions_at_depth(*source, depth);
  const auto share = share_of(*all, shard, may_cut);
  std::vector<Question> questions;
  std::array<Question, 7> some;
  while (const std::size_t count = share->read(some))
    questions.insert(questions.end(), some.begin(), some.begin() + count);
  return questions;
}

double spread_of(const std::vector<double>& costs) {
  const auto [least, most] = std::minmax_element(costs.begin(), costs.end());
  return *most / *least - 1;
}

void expect_even_tiling(const std::vector<u64>& exponents, const Depth& depth, u64 shards) {
  std::map<u64, KRangeSet> covered;
  std::vector<double> costs(shards);
  UInt256 shared;
  for (u64 index = 0; index < shards; ++index) {
    for (const Question& question : tasks_of_share(exponents, depth, {index, shards})) {
      const KRange range = question.depth.range_for(question.exponent);
      covered[question.exponent].add(range);
      shared += range.size();
      if (is_prime(question.exponent)) costs[index] += range.size().to_double();
    }
  }
  UInt256 asked;
  for (const u64 exponent : exponents) {
    ASSERT_TRUE(covered[exponent].covers(depth.range_for(exponent))) << exponent;
    asked += depth.range_for(exponent).size();
  }
  EXPECT_EQ(shared, asked);
  EXPECT_LT(spread_of(costs), 0.1) << exponents.size() << " exponents on " << shards;
}

TEST(Shards, TileEveryShapeOfWorkEvenly) {
  std::vector<u64> all_numbers(3000);
  std::iota(all_numbers.begin(), all_numbers.end(), 100'000);
  for (const u64 shards : {2, 3, 8}) {
    expect_even_tiling({138000001}, Depth::of_bits(100, 101), shards);
    expect_even_tiling({138000001}, Depth::of_k(1, 1001), shards);
    expect_even_tiling({1277, 15, 138000001, 4294967291}, Depth::of_bits(60, 70), shards);
    expect_even_tiling(all_numbers, Depth(), shards);
    expect_even_tiling(primes_one_by_one(600, 20'000), Depth::of_bits(0, 50), shards);
    for (const u64 last : {1'000'400, 1'000'700, 1'001'900}) {
      expect_even_tiling(primes_one_by_one(1'000'000, last), Depth::of_bits(60, 61), shards);
    }
  }
}

TEST(Shards, KeepWholeWhatCouldBeProved) {
  EXPECT_EQ(tasks_of_share({61}, Depth::of_bits(0, 31), {0, 3}).at(0).depth.range_for(61),
            k_range_of_bits(61, 0, 31));
  EXPECT_TRUE(tasks_of_share({61}, Depth::of_bits(0, 31), {1, 3}).empty());
  EXPECT_TRUE(tasks_of_share({9689}, Depth(), {1, 3}, false).empty());
  EXPECT_THROW(tasks_of_share({61}, Depth(), {3, 3}), UsageError);
}

class MergedShards : public ScanTest {
 protected:
  void expect_the_single_answer(const std::vector<u64>& exponents, const Depth& depth) {
    const std::string single = scan(exponents, depth);
    std::vector<std::vector<LedgerEntry>> shares;
    std::vector<double> costs;
    for (u64 index = 0; index < 3; ++index) {
      Ledger ledger(folder / std::to_string(index), services.context);
      services.ledger = &ledger;
      request.shard = {index, 3};
      scan(exponents, depth);
      costs.push_back(summary.k_searched);
      shares.push_back(ledger.look_up(exponents));
    }
    EXPECT_LT(spread_of(costs), 0.1);

    request.shard = {};
    std::string order = "012";
    do {
      Ledger merged(folder / order, services.context);
      for (const char index : order) merged.absorb(shares[index - '0']);
      services.ledger = &merged;
      EXPECT_EQ(scan(exponents, depth), single) << order;
      EXPECT_EQ(summary.k_searched, 0) << order;
    } while (std::next_permutation(order.begin(), order.end()));
  }
};

TEST_F(MergedShards, OfARange) {
  expect_the_single_answer(primes_one_by_one(2, 20'000), Depth::of_k(1, 200));
}

TEST_F(MergedShards, OfOneExponent) { expect_the_single_answer({1277}, Depth::of_k(1, 100'000)); }

TEST_F(MergedShards, OfOneExponentWithFactorsInTwoShares) {
  expect_the_single_answer({100043}, Depth::of_k(1, 135));
}

}  // namespace
}  // namespace mersenne
