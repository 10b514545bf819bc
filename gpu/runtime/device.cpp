#include "gpu/runtime/device.h"

namespace mersenne::gpu {

void Device::set_log(const Log& log) {
  const std::lock_guard lock(mutex_);
  log_ = log;
}

Log Device::log() {
  const std::lock_guard lock(mutex_);
  return log_;
}

driver::Context& Device::context() {
  const std::lock_guard lock(mutex_);
  if (!context_) context_ = start_();
  return *context_;
}

// A build can take seconds, so each program has its own lock.
driver::Module& Device::module(const Program& program) {
  std::unique_lock map_lock(mutex_);
  LazyModule& lazy = modules_[&program];
  map_lock.unlock();

  const std::lock_guard lock(lazy.mutex);
  if (lazy.module) return *lazy.module;
  ++compiling_;
  const auto when_done = [](std::atomic<int>* count) { --*count; };
  const std::unique_ptr<std::atomic<int>, decltype(when_done)> compiling(&compiling_);
  lazy.module = context().load(program);
  return *lazy.module;
}

void Device::throw_dead() {
  const std::lock_guard lock(mutex_);
  throw Fault(info_.name + ": lost to an earlier error: " + cause_of_death_);
}

void Device::throw_fault(const std::string& activity, const driver::DriverError& error) {
  using Kind = driver::DriverError::Kind;
  const std::string cause = activity + ": " + error.what();
  if (error.kind == Kind::OutOfMemory) throw OutOfDeviceMemory(info_.name + ": " + cause);
  if (error.kind == Kind::Sticky) {
    const std::lock_guard lock(mutex_);
    if (!dead()) cause_of_death_ = cause;
    dead_.store(true, std::memory_order_release);
  }
  throw Fault(info_.name + ": " + cause);
}

}  // namespace mersenne::gpu
