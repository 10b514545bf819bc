// The host's side of kernels/squaring/receipt.h: it launches the passes, and keeps the sum that they must
// give.
#pragma once

#include <span>
#include <vector>

#include "gpu/runtime/kernel.h"
#include "kernels/squaring/receipt.h"

namespace mersenne::gpu {

// For one thread at a time, with the stream that it was made with.
class Receipts {
 public:
  // The stream must be destroyed first.
  Receipts(const std::shared_ptr<Device>& device, Stream& stream);

  // Call it once, before all else.
  void start();

  // Gives the kernel its first two arguments. `sizes` and `other_arguments` are the seals that it computes.
  template <class... Arguments>
  void launch(Kernel& kernel, const LaunchShape& shape, u32 sizes, u32 other_arguments,
              const Arguments&... arguments) {
    PassLaunch pass{shape.groups, new_stamp()};
    pass.seal = seal_of_pass(pass, sizes);
    expected_ += receipt_for(pass) + other_arguments;
    kernel(stream_, shape, pass, receipt_, arguments...);
  }

  template <class T>
  static u32 checksum_of(std::span<T> values) {
    return checksum_of_bytes(std::as_bytes(values));
  }

  // The device sums the buffer. Either tell the sum that it should have, or take another buffer's off again.
  template <class T>
  void add_checksum(const View<T>& buffer, i32 sign = 1) {
    const auto count = static_cast<u32>(buffer.size() * sizeof(T) / sizeof(u32));
    const auto factor = static_cast<u32>(sign);
    launch(checksum_kernel_, checksum_shape(count), seal_word(count, factor), 0, buffer, count, factor);
  }
  void expect_checksum(u32 checksum) { expected_ += checksum; }

  // Waits for the stream. Throws WrongResult if the sums differ.
  void check();

 private:
  static u32 checksum_of_bytes(std::span<const std::byte> bytes);
  LaunchShape checksum_shape(u32 count) const;

  std::shared_ptr<Device> device_;
  Stream& stream_;
  Kernel checksum_kernel_;
  Buffer<u32> receipt_;
  Staging<u32> staged_;
  u32 expected_ = 0;
};

}  // namespace mersenne::gpu
