// A device that passes every call on to a real one, but for a single fault.
#pragma once

#include <atomic>
#include <memory>
#include <string>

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
                                   const std::shared_ptr<FaultPlan>& plan);

}  // namespace mersenne::gpu
