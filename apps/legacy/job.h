// The parts that a plain run and test mode have in common.
#pragma once

#include <memory>

#include "apps/legacy/settings.h"
#include "core/search/pipeline/scan.h"

namespace mersenne {

// Those of the file or the sequence that lie within the bounds. The skip filters are not applied yet.
std::unique_ptr<ExponentSource> legacy_exponents(const LegacySettings& settings);

// Brings the cycle table up to date, then scans with progress and a summary.
void run_legacy_scan(const LegacySettings& settings, ExponentSource& exponents, RowSink& sink,
                     const ScanServices& services);

}  // namespace mersenne
