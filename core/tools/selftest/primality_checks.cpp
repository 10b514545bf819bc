// The self-test of the primality tests and of each device's squaring.
#include <fmt/format.h>

#include "core/base/big_integer.h"
#include "core/base/errors.h"
#include "core/primality/primality_test.h"
#include "core/squaring/gmp_squarer.h"
#include "core/tools/selftest/selftest.h"

namespace mersenne {
namespace {

std::string check_verdicts(TestMethod method, Thoroughness thoroughness, const RunContext& context) {
  std::vector<std::pair<u64, bool>> cases{{127, true}, {131, false}, {4421, false}, {4423, true}};
  if (thoroughness == Thoroughness::Full) cases.insert(cases.end(), {{44'491, false}, {44'497, true}});

  for (const auto& [exponent, prime] : cases) {
    const Verdict verdict = test_with_gmp({exponent, method}, context);
    if ((verdict.status != TestStatus::Composite) != prime) {
      throw Fault(fmt::format("it calls M{} {}", exponent, name_of(verdict.status)));
    }
    if (verdict.check_errors + verdict.exact_errors > 0)
      throw Fault(fmt::format("the test of M{} met an error", exponent));
  }
  return fmt::format("{} exponents", cases.size());
}

mpz_class square_and_multiply(Squarer& squarer, const mpz_class& a, const mpz_class& b) {
  squarer.write(0, a);
  squarer.write(1, b);
  squarer.square(0, 2, lucas_lehmer_step);
  squarer.square(0, 1, plain_step);
  squarer.multiply(0, 1);
  return squarer.read(0);
}

std::string check_squaring(SquaringDevice& device, Thoroughness thoroughness, const RunContext& context) {
  std::vector<u64> exponents{44'497, 1'257'787};
  if (thoroughness == Thoroughness::Full) {
    exponents.insert(exponents.end(), {216'091, 3'021'377, 13'466'917, 57'885'161, 82'589'933, 136'279'841});
  }
  gmp_randclass random(gmp_randinit_default);
  unsigned served = 0;
  for (const u64 exponent : exponents) {
    throw_if_stopped(context.stop);
    const std::unique_ptr<Squarer> squarer = device.make_squarer({exponent, 2});
    if (squarer == nullptr) continue;
    const mpz_class a = random.get_z_bits(gmp_bits(exponent - 1));
    const mpz_class b = random.get_z_bits(gmp_bits(exponent - 1));
    if (square_and_multiply(*squarer, a, b) !=
        square_and_multiply(*GmpSquaringDevice().make_squarer({exponent, 2}), a, b)) {
      throw Fault(
          fmt::format("a wrong product modulo M{}, at length {}", exponent, squarer->transform().words));
    }
    ++served;
  }
  if (served == 0) return "skipped: this device runs no primality tests";
  return fmt::format("{} of {} transform lengths", served, exponents.size());
}

}  // namespace

SelfChecks primality_checks(Thoroughness thoroughness) {
  return {{"gmp", "lucas-lehmer",
           [=](const RunContext& context) {
             return check_verdicts(TestMethod::LucasLehmer, thoroughness, context);
           }},
          {"gmp", "prp", [=](const RunContext& context) {
             return check_verdicts(TestMethod::Prp, thoroughness, context);
           }}};
}

SelfChecks squaring_checks(const std::shared_ptr<SquaringDevice>& device, Thoroughness thoroughness) {
  return {{device->name(), "squaring",
           [=](const RunContext& context) { return check_squaring(*device, thoroughness, context); }}};
}

}  // namespace mersenne
