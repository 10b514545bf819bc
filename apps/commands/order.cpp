// `order`: the order of 2 modulo each operand.
#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "apps/command.h"
#include "apps/options/devices.h"
#include "apps/options/output.h"
#include "core/base/errors.h"
#include "core/io/input/text/typed_number.h"
#include "core/io/output/cycle_text.h"

namespace mersenne {
namespace {

int run_order(const Arguments& arguments, const RunContext& context) {
  std::vector<u64> divisors;
  for (const std::string& operand : arguments.operands()) {
    divisors.push_back(parse_u64(operand, "Q"));
    if (divisors.back() % 2 == 0)
      throw UsageError(fmt::format("Q: {} is even, so 2 has no order modulo it", operand));
  }
  Output output(arguments, context.stop);
  DeviceSet devices(devices_from(arguments, context), context);
  // No command line is long enough to be worth starting a GPU that was not named.
  const auto engine = devices.number_engine(Placement::Auto);
  const std::vector<u64> orders = tbb::task_arena(static_cast<int>(devices.threads())).execute([&] {
    return engine->find_orders(divisors);
  });

  std::vector<DivisorCycle> cycles(divisors.size());
  for (size_t i = 0; i < cycles.size(); ++i) cycles[i] = {divisors[i], orders[i]};
  output.write(std::string(kCycleHeader) + cycle_rows(cycles));
  output.commit();
  return 0;
}

const CommandRegistration kOrderCommand({
    .name = "order",
    .summary = "Prints the order of 2 modulo each number",
    .operands = {.usage = "Q...", .least = 1, .most = kAnyNumber},
    .description =
        "Each Q is odd and below 2^64, and need not be prime. Its order, or cycle, is the least n for "
        "which Q divides 2^n - 1. Prints CSV with the columns divisor and cycle.",
    .examples = {"order 23 2047 2^61-1"},
    .options = {output_options(), device_options()},
    .run = run_order,
});

}  // namespace
}  // namespace mersenne
