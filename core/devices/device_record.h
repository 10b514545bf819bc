// What is known of each device's health and speed. The search, the number kernels and the long jobs all
// consult and update the same record, for as long as the process lives.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/errors.h"
#include "core/base/integers.h"
#include "core/base/log.h"
#include "core/devices/recent_units.h"
#include "core/devices/unit_sizer.h"
#include "core/devices/withdrawals.h"

namespace mersenne {

enum class WorkKind { Search, Numbers, Squaring };

// Thread-safe.
class DeviceRecord {
 public:
  DeviceRecord(std::string name, Log log,
               std::shared_ptr<Withdrawals> withdrawals = std::make_shared<Withdrawals>())
      : name_(std::move(name)), log_(std::move(log)), withdrawals_(std::move(withdrawals)) {}

  // As `--device` spells it.
  const std::string& name() const { return name_; }

  bool retired() const;
  bool takes(WorkKind kind) const;

  // The one policy for a failing device. The third failure, of any kind, retires it from all work. A search
  // unit is cheap to try again; any other failure also ends that kind of work on the device at once. The user
  // is told of each step.
  void count_failure(WorkKind kind, std::string_view cause, bool wrong_result = false);
  void count_failure(WorkKind kind, const Fault& fault) {
    count_failure(kind, fault.what(), dynamic_cast<const WrongResult*>(&fault) != nullptr);
  }
  // At once, as for a hang.
  void retire(std::string_view cause);
  // Good units earn a failure back in time.
  void count_good_unit(PassedUnit unit);

  // Its recent units are in doubt once it is retired after a wrong result, or when a check says so. They are
  // withdrawn before the user is told, and then wait here for a scan to search them again.
  void doubt_recent_units();
  std::deque<PassedUnit> take_doubted_units();

  // The speed of the search, as measured so far. `unit_seconds` is the engine's preferred time for a unit.
  UnitSizer search_speed(double unit_seconds);
  void measure_search(double cost, double seconds);

 private:
  // These need the mutex.
  void withdraw_recent_units();
  void withdraw_if_retired_as_wrong();

  const std::string name_;
  const Log log_;
  const std::shared_ptr<Withdrawals> withdrawals_;

  mutable std::mutex mutex_;
  double failures_ = 0;
  bool gave_wrong_result_ = false;
  RecentUnits recent_units_;
  std::deque<PassedUnit> doubted_units_;
  bool retired_ = false;
  std::array<bool, 3> withdrawn_{};  // by kind
  std::optional<UnitSizer> search_speed_;
};

// Thread-safe.
class DeviceRecords {
 public:
  explicit DeviceRecords(Log log) : log_(std::move(log)) {}

  // A device that is new here starts with a clean record.
  std::shared_ptr<DeviceRecord> of(const std::string& name);
  std::vector<std::shared_ptr<DeviceRecord>> all();
  Withdrawals& withdrawals() const { return *withdrawals_; }

 private:
  const Log log_;
  const std::shared_ptr<Withdrawals> withdrawals_ = std::make_shared<Withdrawals>();
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<DeviceRecord>> records_;
};

}  // namespace mersenne
