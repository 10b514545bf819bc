// Times each search of some engines. A unit may take a large share of a short measurement, so the rate over a
// window counts each unit by how much of its time fell inside.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/devices/search_engines.h"

namespace mersenne::bench {

// From a steady clock.
double now_in_seconds();

struct Window {
  double start = 0;
  double end = 0;

  double seconds() const { return end - start; }
};

// Thread-safe.
class SearchLog {
 public:
  void add(Window time, double k_count);

  // From the first search's start to the last one's end.
  Window extent() const;
  double k_within(Window window) const;

 private:
  struct Entry {
    Window time;
    double k_count;
  };

  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

// The same engine, with every search logged but for those of known answers.
std::shared_ptr<SearchEngine> with_log(std::shared_ptr<SearchEngine> engine,
                                       const std::shared_ptr<SearchLog>& log);

}  // namespace mersenne::bench
