// What an adapter implements: untyped and unchecked. Engines use Buffer, Stream and Kernel, which check
// everything before it gets here. Any call may come from any thread, and throws DriverError if it fails.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "core/base/errors.h"
#include "core/base/integers.h"
#include "gpu/runtime/program.h"

namespace mersenne::gpu {

struct LaunchShape {
  u32 groups = 0;
  u32 group_size = 0;
  u32 local_bytes = 0;  // for the kernel's DYNAMIC_LOCAL_PARAMETER
  // It may start while the launch before it ends, where a device can. The kernel calls
  // await_earlier_launches().
  bool overlaps = false;
};

namespace driver {

class DriverError : public Fault {
 public:
  enum class Kind { Passing, OutOfMemory, Sticky };  // after a sticky error the context is dead

  DriverError(const std::string& message, Kind error_kind) : Fault(message), kind(error_kind) {}
  Kind kind;
};

class Memory {
 public:
  virtual ~Memory() = default;
};

class PinnedMemory {
 public:
  virtual ~PinnedMemory() = default;
  virtual void* data() const = 0;
};

struct Region {
  Memory* memory = nullptr;  // null if empty
  size_t offset = 0;
  size_t bytes = 0;
};

// The bytes of a value or, if `value` is null, a region.
struct Argument {
  const void* value = nullptr;
  size_t value_bytes = 0;
  Region region;
};

// Used by one thread at a time.
class Function {
 public:
  virtual ~Function() = default;
  virtual u32 largest_group() const = 0;
  virtual u32 static_local_bytes() const = 0;
};

class Module {
 public:
  virtual ~Module() = default;
  virtual std::unique_ptr<Function> find_function(const std::string& name) = 0;
};

// Runs commands in order. Used by one thread at a time. Regions are never empty, except as arguments.
class Queue {
 public:
  virtual ~Queue() = default;
  virtual void upload(const Region& to, const void* from) = 0;
  virtual void download(void* to, const Region& from) = 0;
  virtual void copy(const Region& to, const Region& from) = 0;
  virtual void fill(const Region& to, const void* pattern, size_t pattern_bytes) = 0;  // 1, 2 or 4 bytes
  virtual void launch(Function& function, const LaunchShape& shape, std::span<const Argument> arguments) = 0;
  virtual void wait() = 0;  // asleep
};

// Outlives everything that it makes.
class Context {
 public:
  virtual ~Context() = default;
  virtual std::unique_ptr<Memory> allocate(size_t bytes) = 0;
  virtual std::unique_ptr<PinnedMemory> allocate_pinned(size_t bytes) = 0;
  virtual std::unique_ptr<Queue> make_queue() = 0;
  virtual std::unique_ptr<Module> load(const Program& program) = 0;
};

}  // namespace driver
}  // namespace mersenne::gpu
