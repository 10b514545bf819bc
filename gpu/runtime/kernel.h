// A callable entry point of a program:
//
//   Kernel square(device, embedded_program("demo"), "square");
//   square(stream, {.groups = groups_for(n, 256), .group_size = 256}, values.first(n), u32{n});
//
// One thread uses a Kernel at a time, as OpenCL keeps the arguments inside it: give each slot its own. They
// are cheap, but for a program's first on a device, which loads or builds the program.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "gpu/runtime/stream.h"

namespace mersenne::gpu {

// How many groups it takes to give each item a thread.
u32 groups_for(u64 items, u32 group_size);

class Kernel {
 public:
  Kernel(std::shared_ptr<Device> device, const Program& program, std::string_view entry);

  u32 largest_group() const { return largest_group_; }
  u32 largest_dynamic_local_bytes() const { return largest_dynamic_local_bytes_; }

  // Queues a launch; with no groups, nothing. Buffers and views go as GLOBAL pointers, null if empty. All
  // else goes by value, and must have exactly the parameter's type. A DYNAMIC_LOCAL_PARAMETER gets no
  // argument.
  template <class... Arguments>
  void operator()(Stream& stream, const LaunchShape& shape, const Arguments&... arguments) {
    const std::array<driver::Argument, sizeof...(Arguments)> packed{pack(arguments)...};
    launch(stream, shape, packed);
  }

 private:
  template <class T>
  driver::Argument pack(const T& argument) const {
    if constexpr (requires { RawView{argument.raw()}; }) {
      return pack_view(argument.raw());
    } else {
      static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_same_v<T, bool>);
      static_assert(
          !requires { argument.subspan(0); }, "a kernel cannot reach host memory");
      return {.value = &argument, .value_bytes = sizeof(T)};
    }
  }
  driver::Argument pack_view(const RawView& view) const;
  void launch(Stream& stream, const LaunchShape& shape, std::span<const driver::Argument> arguments);
  [[noreturn]] void refuse(const std::string& why) const;

  std::shared_ptr<Device> device_;
  std::string name_;
  std::unique_ptr<driver::Function> function_;
  u32 largest_group_ = 0;
  u32 largest_dynamic_local_bytes_ = 0;
};

}  // namespace mersenne::gpu
