// A device that passes every call on to a real one, but for a single fault.
#pragma once

#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gpu/runtime/device.h"

namespace mersenne::gpu {

enum class FaultKind {
  SkippedLaunch,
  SkippedCopy,  // or fill
  FlippedUpload,
  FlippedArgument,  // one that goes by value, or the number of groups
  FlippedReadback,
  ErrorCode,
  Hang,
  Rot,  // a bit of the memory that a launch is about to use
};

inline constexpr size_t kFaultKinds = 8;

// A launch that is about to run. A hook may change its arguments and its memory.
struct HookedLaunch {
  const std::string& name;
  std::vector<driver::Argument>& arguments;
  driver::Queue& queue;
  std::function<void()> afterwards;  // is called once it is queued

  template <class T>
  T value(size_t argument) const {
    T copy{};
    if (arguments.at(argument).value_bytes != sizeof copy)
      throw std::logic_error(name + " has other arguments");
    std::memcpy(&copy, arguments[argument].value, sizeof copy);
    return copy;
  }
  std::vector<u8> read(size_t argument) const;
  void write(size_t argument, const std::vector<u8>& bytes) const;
};

using LaunchHook = std::function<void(HookedLaunch&)>;

// Thread-safe.
class FaultPlan {
 public:
  // It strikes the call that is number `at`, from 0, of those that can have this fault.
  FaultPlan(FaultKind kind, u64 at, u64 seed) : kind_(kind), at_(at), seed_(seed) {}

  bool strikes(FaultKind kind) { return kind == kind_ && chances_++ == at_; }
  u64 seed() const { return seed_; }
  void describe(std::string where);
  // Until release().
  void hang() const { released_.wait(false); }

  u64 chances() const { return chances_; }
  bool has_struck() const { return chances_ > at_; }
  std::string description() const;
  void release();

 private:
  const FaultKind kind_;
  const u64 at_;
  const u64 seed_;
  std::atomic<u64> chances_ = 0;
  std::atomic<bool> released_ = false;
  mutable std::mutex mutex_;
  std::string description_;
};

std::shared_ptr<Device> with_fault(const std::shared_ptr<Device>& real,
                                   const std::shared_ptr<FaultPlan>& plan, const LaunchHook& hook = {});
// Its only faults are those of the hook.
std::shared_ptr<Device> with_hook(const std::shared_ptr<Device>& real, const LaunchHook& hook);

}  // namespace mersenne::gpu
