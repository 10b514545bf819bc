// What the ledger knows of an exponent, in the words of a scan.
#pragma once

#include <vector>

#include "core/io/row.h"
#include "core/ledger/ledger_entry.h"

namespace mersenne {

// A row for each factor; or else the verdict; or else a row for each searched range.
void append_rows(const LedgerEntry& entry, Status status, std::vector<Row>& rows);

}  // namespace mersenne
