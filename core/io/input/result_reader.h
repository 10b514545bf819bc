// Reads what a file says of its exponents: our results, those of the GIMPS programs and of
// EvenPerfectBitScanner, and tables of factors or depths. It checks none of it. Encodings and archives are
// taken as in exponent_source.h.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "core/base/run_context.h"
#include "core/io/input/malformed_row.h"
#include "core/io/row.h"
#include "core/math/pm1_odds.h"

namespace mersenne {

enum class ResultLayout { Csv, JsonLines, Legacy, LegacyWithoutDivisor };

// A line may give several.
struct ListedResult {
  u64 line = 0;  // from 1
  u64 exponent = 0;
  // A legacy row is Factored if it lists a divisor; else NoFactor if it passed (its "proved prime" looks like
  // any survivor); else Composite, or CompositeExponent if it was not searched.
  Status status = Status::NoFactor;
  // Decimal digits, of any length: legacy files list 2^p - 1 itself. Empty unless Factored.
  std::string factor;
  std::optional<KRange> searched;  // k_from and k_to, where the row has them
  std::optional<Pm1Bounds> pm1;
  bool may_be_composite = false;  // its source does not promise that `factor` is prime
};

class ResultReader {
 public:
  virtual ~ResultReader() = default;

  virtual std::optional<ResultLayout> layout() const = 0;
  // Nothing at the end. After a MalformedRow, reading may go on; any other UsageError is final.
  virtual std::optional<ListedResult> next() = 0;
  virtual std::optional<double> share_read() const = 0;
};

// "-" is standard input. Throws UsageError if the file is missing, empty or no results file.
std::unique_ptr<ResultReader> open_results(const std::filesystem::path& path, const RunContext& context,
                                           const std::string& column = {});

}  // namespace mersenne
