// A run of EvenPerfectBitScanner's command line, through the scanner.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/compat/legacy/legacy_settings.h"
#include "core/compat/legacy/results_file.h"
#include "core/scanner/scanner.h"

namespace mersenne {

// Those of the file or the sequence that lie within the bounds. The skip filters are not applied yet.
std::unique_ptr<ExponentSource> legacy_exponents(const LegacySettings& settings, const RunContext& context);

// How many of these survivors the ledger does not show as searched to the settings' depth. The results file
// does not say who wrote a row, or how far it was searched.
u64 count_unvouched(Scanner& scanner, const LegacySettings& settings, std::span<const u64> survivors);

// Calls Scanner::scan(), with whatever the caller shows around it. It throws Interrupted on a stop.
using ScanCall = std::function<void(QuestionSource&, RowSink&, const ScanRequest&, const ScanOptions&)>;

// Brings the cycle table up to date, and then scans. Test mode leaves the ledger out.
void scan_legacy_exponents(Scanner& scanner, const LegacySettings& settings, ExponentSource& exponents,
                           RowSink& sink, const ScanCall& scan);

// The same, for the exponents that have no row yet.
void continue_results(Scanner& scanner, const LegacySettings& settings,
                      std::unique_ptr<ExponentSource> exponents, ResultsFile& results, const ScanCall& scan);

}  // namespace mersenne
