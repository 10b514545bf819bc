// Shows how a long job goes, on standard error: a bar on a terminal, else a plain line now and then.
// A short job shows nothing, nor does any under --quiet. Notices and results may be printed meanwhile.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/base/log.h"

namespace mersenne {

struct ProgressState {
  // Done by this run, in the bar's unit. The rate is taken from it; with no unit, none is shown.
  double work = 0;
  // Of the whole job, with what earlier runs did. The time left is taken from how fast it grows.
  std::optional<double> fraction;
  std::optional<double> seconds_left;  // where the caller knows better
  std::string detail;                  // such as "1,204 factored"
};

class ProgressBar {
 public:
  // `unit` is what `work` counts, such as "k" or "iterations".
  ProgressBar(std::string label, std::string unit, Log log);
  ~ProgressBar();  // takes the bar off the terminal

  // Thread-safe, and cheap enough for thousands of calls a second.
  void update(const ProgressState& state);

 private:
  class Display;
  std::unique_ptr<Display> display_;
};

}  // namespace mersenne
