// The self-test of the primality, order and cycle kernels.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "core/base/errors.h"
#include "core/math/cycle_stream.h"
#include "core/math/factors.h"
#include "core/search/check/known_answers.h"
#include "core/search/pipeline/scan.h"
#include "core/tools/selftest/selftest.h"

namespace mersenne {
namespace {

std::string check_primality(NumberEngine& engine, size_t count) {
  // The least strong pseudoprimes to the first few prime bases, and the ends of 64 bits.
  std::vector<u64> numbers{0,
                           1,
                           2,
                           2047,
                           1373653,
                           25326001,
                           3215031751,
                           2152302898747,
                           3474749660383,
                           341550071728321,
                           3825123056546413051,
                           ~u64{0} - 58,
                           ~u64{0}};
  for (const KnownDivisor& divisor : known_divisors()) {
    if (divisor.q.fits_u64()) numbers.push_back(divisor.q.low64());
  }
  std::mt19937_64 random(count);
  while (numbers.size() < count) numbers.push_back(random() >> numbers.size() % 60 | 1);
  const std::vector<u8> answers = engine.test_primality(numbers);
  for (size_t i = 0; i < numbers.size(); ++i) {
    if ((answers.at(i) != 0) != is_prime_by_gmp(numbers[i])) {
      throw Fault(fmt::format("it calls {} {}", numbers[i], answers[i] != 0 ? "prime" : "composite"));
    }
  }
  return fmt::format("{} numbers", numbers.size());
}

// Modulo a divisor of M_p the order is p; modulo a small number it is found by doubling.
std::string check_orders(NumberEngine& engine, u64 small_limit) {
  std::vector<u64> numbers;
  std::vector<u64> expected;
  for (const KnownDivisor& divisor : known_divisors()) {
    if (!divisor.q.fits_u64()) continue;
    numbers.push_back(divisor.q.low64());
    expected.push_back(divisor.exponent);
  }
  for (u64 number = 3; number < small_limit; number += 2) {
    numbers.push_back(number);
    expected.push_back(1);
    for (u64 power = 2; power != 1; power = 2 * power % number) ++expected.back();
  }
  const std::vector<u64> orders = engine.find_orders(numbers);
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (orders.at(i) != expected[i]) {
      throw Fault(fmt::format("the order modulo {} is {}, not {}", numbers[i], expected[i], orders[i]));
    }
  }
  return fmt::format("{} numbers", numbers.size());
}

using ExponentsAndFactors = std::vector<std::pair<u64, u64>>;

ExponentsAndFactors factors_from_cycles(NumberEngine& engine, unsigned bits) {
  ExponentsAndFactors factors;
  stream_mersenne_divisors(engine, (u64{1} << bits) - 1, [&](std::span<const DivisorCycle> block, u64) {
    for (const DivisorCycle& found : block) {
      const bool whole = std::has_single_bit(found.divisor + 1);
      if (!whole) factors.emplace_back(found.cycle, found.divisor);
    }
  });
  std::ranges::sort(factors);
  return factors;
}

ExponentsAndFactors factors_from_scan(const std::shared_ptr<SearchEngine>& engine, unsigned bits,
                                      const RunContext& context) {
  struct Collector : RowSink {
    void write(std::span<const Row> rows) override {
      for (const Row& row : rows) {
        if (row.status == Status::Factored) factors.emplace_back(row.exponent, row.factor().low64());
      }
    }
    ExponentsAndFactors factors;
  } collector;
  const ScanSummary summary =
      run_scan(*exponents_from_range(2, u64{1} << (bits - 1)), Depth::of_bits(0, bits), collector,
               {.all_factors = true}, {.engines = {.chosen = {engine}}, .context = context});
  if (summary.interrupted) throw Interrupted();
  for (const EngineSummary& used : summary.engines) {
    if (used.failures > 0)
      throw Fault(fmt::format("{} units of the scan failed on {}", used.failures, used.name));
  }
  return collector.factors;
}

std::string check_cycles(NumberEngine& numbers, const std::shared_ptr<SearchEngine>& search, unsigned bits,
                         const RunContext& context) {
  const ExponentsAndFactors by_cycles = factors_from_cycles(numbers, bits);
  const ExponentsAndFactors by_scan = factors_from_scan(search, bits, context);
  ExponentsAndFactors by_one;
  std::ranges::set_symmetric_difference(by_cycles, by_scan, std::back_inserter(by_one));
  if (!by_one.empty()) {
    throw Fault(fmt::format("only the {} gave {} as a factor of M{}",
                            std::ranges::binary_search(by_scan, by_one[0]) ? "scan" : "cycles",
                            by_one[0].second, by_one[0].first));
  }
  return fmt::format("the {} factors below 2^{} are those that a scan finds", by_scan.size(), bits);
}

}  // namespace

SelfChecks number_checks(const std::shared_ptr<NumberEngine>& numbers,
                         const std::shared_ptr<SearchEngine>& search, Thoroughness thoroughness) {
  const bool full = thoroughness == Thoroughness::Full;
  return {{numbers->name(), "primality",
           [=](const RunContext&) { return check_primality(*numbers, full ? 2'000'000 : 10'000); }},
          {numbers->name(), "orders",
           [=](const RunContext&) { return check_orders(*numbers, full ? 50'000 : 2000); }},
          {numbers->name(), "cycles", [=](const RunContext& context) {
             return check_cycles(*numbers, search, full ? 27 : 20, context);
           }}};
}

}  // namespace mersenne
