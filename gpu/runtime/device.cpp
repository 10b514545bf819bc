#include "gpu/runtime/device.h"

namespace mersenne::gpu {

namespace {

Device::Hold hold_in(std::atomic<u64>& total, u64 amount) {
  total += amount;
  return {&total, [amount](std::atomic<u64>* held) { *held -= amount; }};
}

}  // namespace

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
  const Hold building = hold_in(building_, 1);
  lazy.module = context().load(program);
  return *lazy.module;
}

// PoCL compiles a kernel for each size of group, and again for grids of 65,535 threads or more.
Device::Hold Device::expect_compiling(const std::string& kernel, const LaunchShape& shape) {
  if (!info_.compiles_at_launch) return nullptr;
  const bool is_large = u64{shape.groups} * shape.group_size >= 0xFFFF;
  const std::lock_guard lock(mutex_);
  return launched_.emplace(kernel, shape.group_size, is_large).second ? hold_in(first_launches_, 1) : nullptr;
}

Device::Hold Device::reserve(u64 bytes) {
  Hold reserved = hold_in(reserved_bytes_, bytes);
  if (reserved_bytes_ > info_.usable_memory()) {
    throw OutOfDeviceMemory(fmt::format("{}: {} more bytes exceed the {} that it can spare", info_.name,
                                        bytes, info_.usable_memory()));
  }
  return reserved;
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
