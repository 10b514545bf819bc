#include "gpu/runtime/stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <random>
#include <string_view>

#include "core/base/stopwatch.h"

namespace mersenne::gpu {
namespace {

// NVIDIA's drivers spin once about 1,000 launches are queued, and others queue without bound.
constexpr u64 kMostLaunchesInFlight = 512;

bool trace_requested() {
  const char* value = std::getenv("MERSENNE_TRACE");
  return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

std::string describe_launch(std::string_view kernel, const LaunchShape& shape) {
  const std::string local = shape.local_bytes == 0 ? "" : fmt::format(", {} local bytes", shape.local_bytes);
  return fmt::format("{} ({} groups of {}{})", kernel, shape.groups, shape.group_size, local);
}

}  // namespace

u32 new_stamp() {
  static std::atomic<u32> next = std::random_device()();
  return next++;
}

void throw_broken_seal(const Device& device, std::string_view of_what) {
  throw WrongResult(fmt::format("{}: the seal of {} is broken: a launch or a copy was lost or altered",
                                device.info().name, of_what));
}

Stream::Stream(std::shared_ptr<Device> device) : device_(std::move(device)), trace_(trace_requested()) {
  queue_ =
      device_->guarded([&] { return device_->context().make_queue(); }, [] { return "making a stream"; });
}

Stream::~Stream() {
  try {
    wait();
  } catch (const Fault&) {
    return;  // nobody wants these results, and the device remembers if it died
  }
}

// Errors are asynchronous: any call can report that of an earlier launch, so each names those in flight.
template <class Calls>
void Stream::enqueue(const char* activity, const Calls& calls) {
  busy_ = true;
  device_->guarded(calls, [&] { return describe(activity); });
}

std::string Stream::describe(const char* activity) const {
  std::string text = activity;
  const u64 first = launched_ - std::min<u64>(launched_ - finished_, recent_.size());
  for (u64 launch = launched_; launch > first; --launch) {
    const LaunchRecord& record = recent_[(launch - 1) % recent_.size()];
    text += (launch == launched_ ? "; last launch " : ", after ") +
            describe_launch(record.kernel.data(), record.shape);
  }
  if (first > finished_) text += fmt::format(", after {} more", first - finished_);
  return text;
}

void Stream::wait() {
  if (!busy_) return;
  enqueue("waiting", [&] { queue_->wait(); });
  busy_ = false;
  finished_ = launched_;
}

void Stream::check_copy(const RawView& view, size_t other_bytes) const {
  const std::string& name = device_->info().name;
  if (view.region.bytes != other_bytes) {
    throw Fault(
        fmt::format("{}: the sides of a copy differ: {} and {} bytes", name, view.region.bytes, other_bytes));
  }
  if (view.region.bytes != 0 && view.device != device_.get()) {
    throw Fault(fmt::format("{}: a stream was given a buffer of {}", name, view.device->info().name));
  }
}

void Stream::upload_bytes(const RawView& to, std::span<const std::byte> from) {
  check_copy(to, from.size());
  if (from.empty()) return;
  enqueue("uploading", [&] { queue_->upload(to.region, from.data()); });
}

void Stream::download_bytes(std::span<std::byte> to, const RawView& from) {
  check_copy(from, to.size());
  if (to.empty()) return;
  enqueue("downloading", [&] { queue_->download(to.data(), from.region); });
}

void Stream::copy_bytes(const RawView& to, const RawView& from) {
  const size_t bytes = from.region.bytes;
  check_copy(to, bytes);
  check_copy(from, bytes);
  if (bytes == 0) return;
  const auto [low, high] = std::minmax(to.region.offset, from.region.offset);
  if (to.region.memory == from.region.memory && high - low < bytes) {
    throw Fault(device_->info().name + ": the sides of a copy overlap");
  }
  enqueue("copying", [&] { queue_->copy(to.region, from.region); });
}

void Stream::fill_bytes(const RawView& to, const void* pattern, size_t pattern_bytes) {
  check_copy(to, to.region.bytes);
  if (to.region.bytes == 0) return;
  enqueue("filling", [&] { queue_->fill(to.region, pattern, pattern_bytes); });
}

void Stream::launch(const std::string& kernel, driver::Function& function, const LaunchShape& shape,
                    std::span<const driver::Argument> arguments) {
  const auto start = [&] {
    LaunchRecord& record = recent_[launched_++ % recent_.size()];
    record.kernel[kernel.copy(record.kernel.data(), record.kernel.size() - 1)] = '\0';
    record.shape = shape;
    enqueue("launching", [&] { queue_->launch(function, shape, arguments); });
  };
  if (launched_ - finished_ >= kMostLaunchesInFlight) wait();
  const Device::Hold compiling = device_->expect_compiling(kernel, shape);
  if (!trace_) {
    start();
    if (compiling) wait();
    return;
  }

  wait();
  const Stopwatch stopwatch;
  start();
  wait();
  device_->log().notice(fmt::format("{}: {} took {:.3f} ms", device_->info().name,
                                    describe_launch(kernel, shape), 1e3 * stopwatch.seconds()));
}

}  // namespace mersenne::gpu
