// `selftest`: known answers through every kernel of the chosen devices, and through GMP, their judge.
#include "core/tools/selftest/selftest.h"

#include <fmt/core.h>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/options/devices.h"
#include "core/search/check/gmp_engine.h"
#include "gpu/squaring/gpu_squaring_device.h"

namespace mersenne {
namespace {

int run_selftest(const Arguments& arguments) {
  const Thoroughness thoroughness = arguments.has("full") ? Thoroughness::Full : Thoroughness::Quick;
  Devices devices(arguments);
  SelfChecks checks;
  const auto add = [&](const SelfChecks& more) { checks.insert(checks.end(), more.begin(), more.end()); };
  add(search_checks(std::make_shared<GmpEngine>(), thoroughness));
  add(proof_checks(thoroughness));
  const EngineList searchers = devices.each_search_engine();
  auto numbers = devices.each_number_engine();
  for (size_t index = 0; index < searchers.size(); ++index) {
    add(search_checks(searchers[index], thoroughness));
    add(number_checks(std::move(numbers[index]), searchers[index], thoroughness));
  }
  for (const auto& device : devices.selection().gpus)
    add(squaring_checks(gpu::make_squaring_device(device), thoroughness));

  const unsigned failures = run_self_checks(checks, [](const std::string& line) { print(line + "\n"); });
  print(failures == 0 ? fmt::format("all {} passed\n", counted(checks.size(), "check"))
                      : fmt::format("{} of {} FAILED\n", failures, counted(checks.size(), "check")));
  return failures == 0 ? 0 : 1;
}

const CommandRegistration kSelftestCommand({
    .name = "selftest",
    .summary = "Puts known answers through every kernel of the chosen devices",
    .description =
        "Prints a line for each check, and exits with 1 if one fails. Run it on a new card, after a "
        "driver update, and after changing clocks or voltages.",
    .examples = {"selftest", "selftest --full --device all"},
    .options = {{"Depth", {{"full", "", "Test far more. It takes minutes."}}}, device_options()},
    .run = run_selftest,
});

}  // namespace
}  // namespace mersenne
