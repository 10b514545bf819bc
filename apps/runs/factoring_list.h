// What `pm1`, `pp1` and `ecm` share: a job for each exponent of a list, and rows in the list's order.
#pragma once

#include <map>
#include <mutex>

#include "apps/options/output.h"
#include "apps/runs/long_run.h"
#include "core/io/output/table_text.h"
#include "core/math/split_divisor.h"

namespace mersenne {

enum class B2BelowB1 { IsRefused, MeansNoStage2 };

// --b1 and --b2. With --b1 alone there is no stage 2.
std::optional<Pm1Bounds> bounds_from(const Arguments& arguments, B2BelowB1 low_b2);

// Writes each place's rows as soon as those before it are there. Thread-safe.
class RowsInOrder {
 public:
  RowsInOrder(const Arguments& arguments, const RunContext& context, std::vector<std::string_view> columns);

  const TableText& table() const { return table_; }
  void put(size_t place, std::string rows);
  void commit();

 private:
  Output output_;
  const TableText table_;
  std::mutex mutex_;
  std::string heading_;  // until the first rows, so that a refusal prints nothing
  std::map<size_t, std::string> waiting_;
  size_t written_ = 0;
};

// One prime exponent of a list.
struct ListedJob {
  LedgerEntry entry;
  JobRunner& jobs;
  DeviceSet& devices;
  const TableText& table;
  std::function<void(std::string rows, bool found)> deliver;

  // In a list's default columns.
  void deliver_divisors(const Pm1Bounds& bounds, const Divisors& found) const;
};

struct FactoringList {
  std::vector<u64> exponents;
  std::vector<std::string_view> columns{"exponent", "status", "factor", "b1", "b2"};
  std::function<double(const LedgerEntry&)> effort_of;  // in any unit that goes with time
  std::function<void(const ListedJob&)> add_job;
};

int run_factoring_list(const FactoringList& list, const Arguments& arguments, const RunContext& context,
                       LongRun& run);

}  // namespace mersenne
