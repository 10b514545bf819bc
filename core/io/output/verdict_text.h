// A verdict as `prove` prints it.
#pragma once

#include <fmt/format.h>

#include "core/io/output/table_text.h"
#include "core/ledger/verdict.h"

namespace mersenne {

inline TableText verdict_table(bool as_json = false) {
  return {{"exponent", "method", "iterations", "status", "res64"}, as_json};
}

inline std::string verdict_row(const TableText& table, const Verdict& verdict) {
  return table.row({verdict.exponent, name_of(verdict.method), verdict.iterations, name_of(verdict.status),
                    verdict.res64 ? fmt::format("{:016X}", *verdict.res64) : ""});
}

}  // namespace mersenne
