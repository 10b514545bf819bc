// The host's side of kernels/squaring/receipt.h: it launches the passes, and keeps the sum that they must
// give.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "gpu/runtime/kernel.h"
#include "kernels/squaring/receipt.h"

namespace mersenne::gpu {

// For one thread at a time, with the stream that it was made with.
class Receipts {
 public:
  // The stream must be destroyed first.
  Receipts(const std::shared_ptr<Device>& device, const Program& program, Stream& stream);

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

  // The table lives as long as this does, and add_tables() sums it again.
  template <class T>
  View<T> upload_table(const std::vector<T>& table) {
    const auto buffer = std::make_shared<Buffer<T>>(device_, table.size());
    stream_.write(*buffer, table);
    table_checks_.emplace_back([this, buffer, checksum = checksum_of(std::span(table))] {
      add_checksum(*buffer);
      expect_checksum(checksum);
    });
    return *buffer;
  }
  // Likewise, but kernels may change it.
  View<u32> upload_scratch(const std::vector<u32>& values) {
    scratch_ = {device_, values.size()};
    stream_.write(scratch_, values);
    return scratch_;
  }
  void add_tables() {
    for (const auto& check : table_checks_) check();
  }

  // Waits for the stream. Throws WrongResult if the sums differ.
  void check();

 private:
  static u32 checksum_of_bytes(std::span<const std::byte> bytes);
  LaunchShape checksum_shape(u32 count) const;

  std::shared_ptr<Device> device_;
  Stream& stream_;
  Kernel checksum_kernel_;
  Buffer<u32> receipt_;
  Buffer<u32> scratch_;
  Staging<u32> staged_;
  std::vector<std::function<void()>> table_checks_;
  u32 expected_ = 0;
};

}  // namespace mersenne::gpu
