// The text form of mersenne.org's report on exponents. It is a table with no header: an exponent, a kind of
// line, and details that are parted by semicolons.
#pragma once

#include "core/io/input/results/claim_writer.h"

namespace mersenne {

bool is_report_line(std::string_view line);
// False if it is no such line.
bool read_report_line(std::string_view line, ClaimWriter& out);

}  // namespace mersenne
