// Any number of threads share a device through a few slots. A slot is whatever an engine needs for one piece
// of work at a time: a stream, buffers and kernels. Slots are made when first needed and then reused, so the
// device's resources follow the capacity and not the number of threads, and the steady state allocates
// nothing.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "gpu/runtime/device.h"

namespace mersenne::gpu {

template <class Slot>
class SlotPool {
 public:
  using Factory = std::function<std::unique_ptr<Slot>()>;

  // Sole use of a slot, while the pool lives. If an exception ends the lease, the slot may be in the middle
  // of its work, so it is destroyed and never lent again.
  class Lease {
   public:
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
      if (std::uncaught_exceptions() > exceptions_at_start_) slot_.reset();
      pool_.give_back(std::move(slot_));
    }

    Slot& operator*() const { return *slot_; }
    Slot* operator->() const { return slot_.get(); }

   private:
    friend class SlotPool;
    Lease(SlotPool& pool, std::unique_ptr<Slot> slot) : pool_(pool), slot_(std::move(slot)) {}

    SlotPool& pool_;
    std::unique_ptr<Slot> slot_;
    int exceptions_at_start_ = std::uncaught_exceptions();
  };

  // Several threads may be in `make` at once.
  SlotPool(size_t capacity, Factory make) : capacity_(std::max<size_t>(capacity, 1)), make_(std::move(make)) {
    idle_.reserve(capacity_);
  }

  // Sleeps until a slot is free. If the device has no room for one more slot, the pool makes do with those it
  // has.
  Lease lease() {
    std::unique_lock lock(mutex_);
    while (true) {
      freed_.wait(lock, [&] { return !idle_.empty() || slots_ < capacity_; });
      if (!idle_.empty()) {
        std::unique_ptr<Slot> slot = std::move(idle_.back());
        idle_.pop_back();
        return Lease(*this, std::move(slot));
      }
      ++slots_;
      lock.unlock();
      try {
        return Lease(*this, make_());
      } catch (const OutOfDeviceMemory&) {
        lock.lock();
        if (--slots_ == 0) {
          freed_.notify_one();
          throw;
        }
        capacity_ = slots_;
      } catch (...) {
        give_back(nullptr);
        throw;
      }
    }
  }

 private:
  void give_back(std::unique_ptr<Slot> slot) {
    const std::lock_guard lock(mutex_);
    if (slot) {
      idle_.push_back(std::move(slot));
    } else {
      --slots_;
    }
    freed_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable freed_;
  size_t capacity_;
  size_t slots_ = 0;  // idle, lent or being made
  Factory make_;
  std::vector<std::unique_ptr<Slot>> idle_;
};

}  // namespace mersenne::gpu
