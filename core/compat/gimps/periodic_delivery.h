// A thread that delivers finished work about once a second while the devices are busy, and once more at its
// end.
#pragma once

#include <thread>

#include "core/compat/gimps/work_folder.h"

namespace mersenne::gimps {

// A failed delivery, as on a full disk, is told once and tried again; nothing is dropped.
class PeriodicDelivery {
 public:
  explicit PeriodicDelivery(WorkFolder& folder);
  ~PeriodicDelivery();

 private:
  void run(const std::stop_token& end);
  bool try_delivery();

  WorkFolder& folder_;
  std::string last_error_;
  std::jthread thread_;
};

}  // namespace mersenne::gimps
