// The self-test of the search kernels.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "core/base/errors.h"
#include "core/math/factors.h"
#include "core/math/k_range.h"
#include "core/search/check/known_answers.h"
#include "core/search/check/result_check.h"
#include "core/tools/selftest/selftest.h"

namespace mersenne {
namespace {

struct WindowPlan {
  u64 width;
  size_t most_windows;
};

// Each width brings in another wheel and a deeper sieve.
std::vector<WindowPlan> window_plans(const KernelSpec& kernel, Thoroughness thoroughness) {
  if (kernel.family == KernelFamily::Gmp) return {{24, kAllWindows}, {200'000, 4}};
  if (thoroughness == Thoroughness::Quick) return {{24, kAllWindows}, {5000, 20}, {200'000, 4}, {1 << 23, 1}};
  return {{24, kAllWindows},
          {kExhaustiveWindow, kAllWindows},
          {100'000, kAllWindows},
          {1 << 23, 16},
          {1 << 28, 1}};
}

// The lengths of p and of q are each uniform.
Span random_span(const KernelSpec& kernel, std::mt19937_64& random) {
  while (true) {
    u64 exponent = std::max(kSmallestTunedExponent, random() >> (2 + random() % 60)) | 1;
    while (!is_prime_by_gmp(exponent)) exponent += 2;
    const unsigned bits = kernel.low_bits + random() % (kernel.high_bits - kernel.low_bits);
    const KRange level = k_range_of_bits(exponent, bits, bits + 1);
    if (level.empty()) continue;
    const UInt256 first = level.first + level.size() / 1024 * (random() % 1024);
    return {exponent, first, std::min<UInt256>(64, level.last - first + 1).low64()};
  }
}

u64 compare_random_residues(SearchEngine& engine, const KernelSpec& kernel, unsigned units,
                            const std::stop_token& stop) {
  std::mt19937_64 random(kernel.high_bits);
  u64 residues = 0;
  for (unsigned i = 0; i < units; ++i) {
    throw_if_stopped(stop);
    WorkUnit unit{.kernel = &kernel, .match_bits = 0, .sample_seed = random()};
    while (unit.spans.size() < 100) unit.spans.push_back(random_span(kernel, random));
    const SearchResult result = engine.search(unit);
    if (const std::string failure = check_exhaustively(unit, result); !failure.empty()) throw Fault(failure);
    residues += result.matches.size();
  }
  return residues;
}

std::string check_search_kernel(SearchEngine& engine, const KernelSpec& kernel, Thoroughness thoroughness,
                                const std::stop_token& stop) {
  u64 divisors = 0;
  u64 residues = 0;
  for (const WindowPlan& plan : window_plans(kernel, thoroughness)) {
    throw_if_stopped(stop);
    const KnownAnswerReport report = test_known_answers(engine, kernel, plan.width, plan.most_windows);
    if (!report.failure.empty()) throw Fault(report.failure);
    divisors = std::max(divisors, report.divisors);
    residues += report.residues;
  }
  if (kernel.family != KernelFamily::Gmp) {
    const KnownAnswerReport report = test_known_points(engine, kernel);
    if (!report.failure.empty()) throw Fault(report.failure);
    divisors += report.divisors;
    residues += report.residues;
  }
  residues += compare_random_residues(engine, kernel, thoroughness == Thoroughness::Full ? 1000 : 3, stop);
  return fmt::format("2^{} to 2^{}: {} known divisors, {} residues", kernel.low_bits, kernel.high_bits,
                     divisors, residues);
}

}  // namespace

SelfChecks search_checks(const std::shared_ptr<SearchEngine>& engine, Thoroughness thoroughness) {
  SelfChecks checks;
  try {
    for (const KernelSpec& kernel : engine->kernels()) {
      checks.push_back({engine->name(), std::string(kernel.name),
                        [engine, &kernel, thoroughness](const RunContext& context) {
                          return check_search_kernel(*engine, kernel, thoroughness, context.stop);
                        }});
    }
  } catch (const Fault& fault) {
    checks.push_back(
        {engine->name(), "start", [fault](const RunContext&) -> std::string { throw Fault(fault); }});
  }
  return checks;
}

}  // namespace mersenne
