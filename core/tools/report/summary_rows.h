// All that the ledger knows of an exponent in one row, for spreadsheets.
#pragma once

#include <string>

#include "core/io/output/table_text.h"
#include "core/ledger/ledger_entry.h"

namespace mersenne {

TableText summary_table(bool as_json);

std::string summary_row(const TableText& table, const LedgerEntry& entry);

}  // namespace mersenne
