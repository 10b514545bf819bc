// Numbers as people type them on a command line: 138000000, 138_000_000, 138e6, 1.38e8, 138M, 2^40, 2^61-1.
// Each is read exactly or refused, with a UsageError that begins with `what`, such as "--range".
#pragma once

#include <string_view>

#include "core/base/uint256.h"

namespace mersenne {

UInt256 parse_number(std::string_view text, std::string_view what);

// Also refuses a value outside [least, most].
u64 parse_u64(std::string_view text, std::string_view what, u64 least = 0, u64 most = ~u64{0});

// Also takes M31. Refuses a value outside 2 <= p < 2^63.
u64 parse_exponent(std::string_view text, std::string_view what);

// Also takes 6GB, 6 gb and 1.5GiB. Refuses 0.
u64 parse_bytes(std::string_view text, std::string_view what);

}  // namespace mersenne
