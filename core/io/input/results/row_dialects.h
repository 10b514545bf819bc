// The dialects of results that come as named cells: in a table, or in a JSON object.
#pragma once

#include "core/io/input/results/claim_writer.h"
#include "core/io/input/results/named_cells.h"

namespace mersenne {

// Our own rows and EvenPerfectBitScanner's, in which a status says what the other cells mean.
bool is_status_row(const NamedCells& cells);
void read_status_row(NamedCells& cells, ClaimWriter& out);
// For a list of exponents: the status of a row that is in one of our layouts, and nothing for any other.
// Throws MalformedRow.
std::optional<Status> listed_status(NamedCells& cells);

// The JSON that the GIMPS programs send to PrimeNet, which has a `worktype`.
void read_gimps_row(NamedCells& cells, ClaimWriter& out);
void read_row_without_exponent(NamedCells& cells, ClaimWriter& out);

// A table of factors, depths or bounds, such as a user or mersenne.ca makes.
bool may_hold_results(const TableRow& heading);
void read_fact_row(NamedCells& cells, ClaimWriter& out);
// With no header: an exponent, and its factor or the k of that.
void read_pair_row(NamedCells& cells, ClaimWriter& out);

}  // namespace mersenne
