#include "apps/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <mutex>

#include "apps/console.h"
#include "core/base/stopwatch.h"
#include "core/system/machine.h"

namespace mersenne {
namespace {

constexpr double kSampleSeconds = 0.2;  // also how often the bar is drawn
constexpr double kSilentSeconds = 0.4;
// Long enough to span many work units, short enough to follow a change of pace.
constexpr double kRateWindowSeconds = 30;
// Plain lines come ever more seldom, so that the log of a run of weeks stays readable.
constexpr double kFirstLineSeconds = 1;
constexpr double kLongestLineGapSeconds = 60;
constexpr size_t kBarCells = 20;

bool terminal_can_redraw() {
  const char* kind = std::getenv("TERM");
  return is_terminal(StandardStream::Error) && (kind == nullptr || std::string_view(kind) != "dumb");
}

// The later fields matter less.
std::string whole_fields_within(std::string text, size_t width) {
  for (const std::string_view separator : {", ", " "}) {
    while (text.size() > width && text.rfind(separator) != std::string::npos)
      text.erase(text.rfind(separator));
  }
  return text.substr(0, width);
}

}  // namespace

class ProgressBar::Display {
 public:
  Display(std::string label, std::string unit, Log log)
      : label_(std::move(label)), unit_(std::move(unit)), log_(std::move(log)) {}

  void update(const ProgressState& state) {
    if (log_.is_quiet()) return;
    const std::lock_guard lock(mutex_);
    const double now = stopwatch_.seconds();
    if (!samples_.empty() && now - samples_.back().seconds < kSampleSeconds) return;
    remember({now, state.work, state.fraction});
    if (redraws_) {
      if (now >= kSilentSeconds) show_status_line(whole_fields_within(describe(state), terminal_width() - 1));
    } else if (now >= next_line_) {
      log_.inform(describe(state));
      next_line_ = now + std::min(now, kLongestLineGapSeconds);
    }
  }

 private:
  struct Sample {
    double seconds = 0;
    double work = 0;
    std::optional<double> fraction;
  };

  void remember(const Sample& sample) {
    if (!samples_.empty() && sample.work < samples_.back().work) samples_.clear();
    // What an earlier run did is passed over with no work, and says nothing of the pace.
    if (sample.work == 0 && !unit_.empty()) samples_.clear();
    samples_.push_back(sample);
    while (samples_.size() > 2 && sample.seconds - samples_[1].seconds > kRateWindowSeconds)
      samples_.pop_front();
  }

  std::optional<double> estimate_seconds_left() const {
    const Sample& last = samples_.back();
    const auto first =
        std::find_if(samples_.begin(), samples_.end(), [](auto& sample) { return sample.fraction; });
    if (!last.fraction || *last.fraction <= *first->fraction) return std::nullopt;
    return (1 - std::min(*last.fraction, 1.0)) * (last.seconds - first->seconds) /
           (*last.fraction - *first->fraction);
  }

  std::string describe(const ProgressState& state) const {
    std::string text = label_ + (redraws_ ? "" : ":");
    std::string_view separator = " ";
    const auto add = [&](const std::string& part) {
      text.append(separator).append(part);
      separator = ", ";
    };
    if (state.fraction) {
      const double fraction = std::clamp(*state.fraction, 0.0, 1.0);
      const std::string filled(static_cast<size_t>(fraction * kBarCells), '#');
      if (redraws_) text += fmt::format(" [{:-<{}}]", filled, kBarCells);
      add(fmt::format("{:.1f}%", std::floor(fraction * 1000) / 10));
    }
    const Sample& first = samples_.front();
    const Sample& last = samples_.back();
    if (!unit_.empty() && last.work > first.work) {
      add(fmt::format("{}{}/s", with_prefix((last.work - first.work) / (last.seconds - first.seconds)),
                      unit_));
    }
    if (const auto left = state.seconds_left ? state.seconds_left : estimate_seconds_left()) {
      add((*left < 10 ? fmt::format("{:.0f} s", std::ceil(*left)) : duration_text(*left)) + " left");
    }
    if (!state.detail.empty()) add(state.detail);
    return text;
  }

  const std::string label_;
  const std::string unit_;
  const Log log_;
  const bool redraws_ = terminal_can_redraw();
  const Stopwatch stopwatch_;
  std::mutex mutex_;
  std::deque<Sample> samples_;
  double next_line_ = kFirstLineSeconds;
};

ProgressBar::ProgressBar(std::string label, std::string unit, Log log)
    : display_(std::make_unique<Display>(std::move(label), std::move(unit), std::move(log))) {}

ProgressBar::~ProgressBar() { show_status_line(""); }

void ProgressBar::update(const ProgressState& state) { display_->update(state); }

}  // namespace mersenne
