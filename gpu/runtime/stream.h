// Runs copies, fills and launches in order, independently of other streams. One thread uses it at a time.
// Both sides of a copy must have the same length: say `buffer.first(n)` to copy a part.
//
// With MERSENNE_TRACE=1 in the environment, each launch is waited for, timed and reported.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "gpu/runtime/buffer.h"

namespace mersenne::gpu {

// For kernels/seal.h. No value comes twice in 2^32 calls, and the first is random: device memory may still
// hold what another process left there.
u32 new_stamp();

// Says that a launch or a copy was lost or altered.
[[noreturn]] void throw_broken_seal(const Device& device, std::string_view of_what);

class Stream {
 public:
  explicit Stream(std::shared_ptr<Device> device);
  // Waits for queued work. Declare a stream after the memory that it uses, so that it goes first.
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // These only queue the work: leave the host memory alone until wait() returns.
  template <class T>
  void upload(const View<T>& to, const PinnedSpan<T>& from) {
    upload_bytes(to.raw(), std::as_bytes(std::span<T>(from)));
  }
  template <class T>
  void download(const PinnedSpan<T>& to, const View<T>& from) {
    download_bytes(std::as_writable_bytes(std::span<T>(to)), from.raw());
  }
  template <class T>
  void copy(const View<T>& to, const View<T>& from) {
    copy_bytes(to.raw(), from.raw());
  }
  template <class T>
    requires(sizeof(T) == 1 || sizeof(T) == 2 || sizeof(T) == 4)
  void fill(const View<T>& to, std::type_identity_t<T> value) {
    fill_bytes(to.raw(), &value, sizeof(T));
  }
  template <class T>
  void zero(const View<T>& to) {
    const u32 word = 0;
    fill_bytes(to.raw(), &word, sizeof(T) % sizeof(word) == 0 ? sizeof(word) : 1);
  }

  // Sleeps until all queued work is done. A Fault names the launches that were in flight.
  void wait();

  // These take ordinary memory, and wait.
  template <class T>
  void write(const View<T>& to, std::type_identity_t<std::span<const T>> from) {
    upload_bytes(to.raw(), std::as_bytes(from));
    wait();
  }
  template <class T>
  void read(std::type_identity_t<std::span<T>> to, const View<T>& from) {
    wait();  // a driver spins while a copy into ordinary memory waits its turn
    download_bytes(std::as_writable_bytes(to), from.raw());
    wait();
  }
  template <class T>
  std::vector<T> read(const View<T>& from) {
    std::vector<T> values(from.size());
    read(values, from);
    return values;
  }

 private:
  friend class Kernel;

  // Kept without allocating, in case an error needs them.
  struct LaunchRecord {
    std::array<char, 64> kernel;
    LaunchShape shape;
  };

  void upload_bytes(const RawView& to, std::span<const std::byte> from);
  void download_bytes(std::span<std::byte> to, const RawView& from);
  void copy_bytes(const RawView& to, const RawView& from);
  void fill_bytes(const RawView& to, const void* pattern, size_t pattern_bytes);
  void launch(const std::string& kernel, driver::Function& function, const LaunchShape& shape,
              std::span<const driver::Argument> arguments);
  template <class Calls>
  void enqueue(const char* activity, const Calls& calls);
  void check_copy(const RawView& view, size_t other_bytes) const;
  std::string describe(const char* activity) const;

  std::shared_ptr<Device> device_;
  std::unique_ptr<driver::Queue> queue_;
  std::array<LaunchRecord, 4> recent_{};  // launch n is at n % 4
  u64 launched_ = 0;
  u64 finished_ = 0;
  bool busy_ = false;
  bool trace_ = false;
};

}  // namespace mersenne::gpu
