#pragma once

namespace mersenne {

// The layouts in which rows are written, and read back. The legacy ones are EvenPerfectBitScanner's.
enum class ResultLayout { Csv, JsonLines, Legacy, LegacyWithoutDivisor };

}  // namespace mersenne
