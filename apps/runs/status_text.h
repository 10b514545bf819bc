// What `status` prints, for people and as one line of JSON.
#pragma once

#include <string>

#include "core/jobs/run_state.h"
#include "core/tools/report/coverage.h"
#include "core/tools/report/totals.h"

namespace mersenne {

// The jobs are those that are begun.
std::string describe_totals(const LedgerTotals& totals, std::span<const RunState> jobs);
std::string totals_as_json(const LedgerTotals& totals, std::span<const RunState> jobs);

// Both need the devices only if something is uncovered.
std::string describe_coverage(const Coverage& coverage, double seconds_left, const std::string& devices);
std::string coverage_as_json(const Coverage& coverage, double seconds_left);

}  // namespace mersenne
