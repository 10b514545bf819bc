#include "core/tools/selftest/selftest.h"

#include <fmt/format.h>

#include "core/base/errors.h"

namespace mersenne {

unsigned run_self_checks(const SelfChecks& checks, const RunContext& context,
                         const std::function<void(const std::string&)>& report) {
  unsigned failures = 0;
  for (const SelfCheck& check : checks) {
    throw_if_stopped(context.stop);
    const unsigned failures_before = failures;
    std::string account;
    try {
      account = check.run(context);
    } catch (const Fault& fault) {
      account = fault.what();
      ++failures;
    }
    report(fmt::format("{:<6} {:<9} {:<16} {}", failures == failures_before ? "ok" : "FAILED", check.device,
                       check.subject, account));
  }
  return failures;
}

}  // namespace mersenne
