// Tables with no status, in which each cell is a fact by itself: users' own, and the exports of mersenne.ca.
#include <algorithm>
#include <numeric>

#include "core/base/big_integer.h"
#include "core/io/input/results/common_cells.h"
#include "core/io/input/results/row_dialects.h"
#include "core/io/input/text/cells.h"

namespace mersenne {
namespace {

bool is_fact_key(std::string_view key) {
  return key == "k" || key == "b1" || is_depth_key(key) || is_about_factors(key);
}

// Keys of results that give no fact by themselves.
bool is_other_result_key(std::string_view key) {
  constexpr std::string_view kKeys[] = {"status",
                                        "res64",
                                        "worktype",
                                        "errorcode",
                                        "b2",
                                        "bestbits",
                                        "kfrom",
                                        "kto",
                                        "bitlo",
                                        "bithi",
                                        "rangecomplete",
                                        "searchedmersenne",
                                        "passedalltests"};
  return std::ranges::count(kKeys, key) > 0;
}

void read_k_cell(NamedCells& cells, ClaimWriter& out) {
  const std::string_view cell = cells.take({"k"});
  if (cell.empty()) return;
  const mpz_class k(out.digits(cell, "k"), 10);
  if (k != 0) out.add_factor(mpz_class(k * to_mpz(2 * out.exponent()) + 1).get_str());
}

}  // namespace

bool may_hold_results(const TableRow& heading) {
  return heading.layout || heading.is_pair ||
         std::ranges::any_of(heading.columns, is_fact_key, &TableColumn::key);
}

void read_fact_row(NamedCells& cells, ClaimWriter& out) {
  const TableRow& row = cells.row();
  if (row.is_json && !may_hold_results(row) &&
      std::ranges::none_of(row.columns, is_other_result_key, &TableColumn::key))
    out.refuse("beside the exponent, it needs a key `factor`, `k`, `bits` or `status`");
  read_factor_cells(cells, out);
  if (!out.has_factor()) read_k_cell(cells, out);
  read_depth_cell(cells, out);
  read_bound_cells(cells, out);
}

void read_pair_row(NamedCells& cells, ClaimWriter& out) {
  const size_t second = cells.row().exponent_column + 1;
  if (second >= cells.row().cells.size()) return;
  cells.mark_used(second);
  const std::string_view cell = cells.at(second);
  const auto add = [&](std::string_view text) {
    std::string digits = out.digits(text, "factor");
    if (digits != "0")
      out.add(claim::Factor{.digits = std::move(digits), .may_be_composite = true, .may_be_k = true});
  };
  if (!std::ranges::all_of(cell, is_digit)) {
    std::ranges::for_each(numbers_in(cell, out.exponent(), false), add);
  } else if (!cell.empty()) {
    add(cell);
  }
  std::vector<size_t> later(cells.row().cells.size() - second - 1);
  std::iota(later.begin(), later.end(), second + 1);
  read_possible_factors(cells, later, out);
}

}  // namespace mersenne
