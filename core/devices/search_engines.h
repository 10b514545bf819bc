// The engines that a scan may use, by role. What the tuned engines do not reach goes to GMP, unasked.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/search/search_engine.h"

namespace mersenne {

using EngineList = std::vector<std::shared_ptr<SearchEngine>>;

//   --device cpu      chosen = {cpu}
//   --device cuda     chosen = {cuda}   fallback = cpu
//   --device auto                       fallback = cpu   open_when_big = the GPUs
//   --device all      chosen = {cpu}                     open_when_big = the GPUs
struct SearchEngines {
  // Share the work from the start.
  EngineList chosen;
  // Works only while no other engine does, and takes the units that failed on the others. May be null.
  std::shared_ptr<SearchEngine> fallback;
  // Called at most once, in the background, when the job has shown itself to be big. Each engine that it
  // gives joins in as soon as it has started. May be empty.
  std::function<EngineList()> open_when_big;
  // Null: the scan makes its own.
  std::shared_ptr<SearchEngine> gmp;
};

}  // namespace mersenne
