// Many threads on one device, through a pool of slots.

#include <atomic>
#include <future>
#include <thread>

#include "core/system/file_lock.h"
#include "gpu/runtime/slot_pool.h"
#include "tests/gpu/runtime/probes.h"
#include "tests/support/program.h"
#include "tests/support/system.h"

namespace mersenne::gpu {
namespace {

constexpr u32 kSlots = 4;
constexpr u32 kMostValues = 300;

struct TransformSlot {
  explicit TransformSlot(const std::shared_ptr<Device>& device)
      : second_half(device->info().view_alignment * kMostValues / sizeof(u32)),
        values(device, second_half + kMostValues),
        host(device, kMostValues),
        transform(probe(device, "transform")),
        stream(device) {}

  // Fills, copies, launches and checks, with data that no other job has.
  bool run_job(u32 job, u32 launches) {
    const u32 count = 1 + job * 37 % kMostValues;
    const View<u32> view = values.view(job % 2 * second_half, count);
    std::iota(host.begin(), host.end(), job);
    stream.fill(view, job);
    stream.upload(view.first(count / 2), host.first(count / 2));
    for (u32 i = 0; i < launches; ++i)
      transform(stream, {groups_for(count, 64), 64}, view, count, some_map(job + i));
    stream.download(host.first(count), view);
    stream.wait();
    for (u32 at = 0; at < count; ++at) {
      u32 expected = at < count / 2 ? job + at : job;
      for (u32 i = 0; i < launches; ++i) expected = transformed(expected, some_map(job + i));
      if (host[at] != expected) return false;
    }
    return true;
  }

  size_t second_half;
  Buffer<u32> values;
  Staging<u32> host;
  Kernel transform;
  Stream stream;
};

// All the threads exist before any starts work.
void expect_right_jobs(const std::shared_ptr<Device>& device, u32 thread_count, u32 jobs_each, u32 launches) {
  std::atomic<u32> slots_made = 0;
  std::atomic<u32> right_jobs = 0;
  SlotPool<TransformSlot> pool(kSlots, [&] {
    ++slots_made;
    return std::make_unique<TransformSlot>(device);
  });
  const auto work = [&](u32 thread, const std::shared_future<void>& all_started) {
    all_started.wait();
    for (u32 job = thread * jobs_each; job < (thread + 1) * jobs_each; ++job) {
      right_jobs += pool.lease()->run_job(job, launches) ? 1 : 0;
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  // Not a std::latch: its waiters spin for as long as others keep arriving. It is declared after the threads
  // so that, if one cannot be made, the broken promise frees the rest before they are joined.
  std::promise<void> start;
  const std::shared_future<void> all_started = start.get_future();
  for (u32 thread = 0; thread < thread_count; ++thread) threads.emplace_back(work, thread, all_started);
  start.set_value();
  threads.clear();
  EXPECT_EQ(right_jobs, thread_count * jobs_each);
  EXPECT_LE(slots_made, kSlots);
}

class Threads : public DeviceTest {};
class ThreadsFull : public DeviceTest {};

TEST_P(Threads, HundredsShareOneDevice) { expect_right_jobs(device(), 512, 2, 2); }

TEST_P(ThreadsFull, SixteenThousandShareOneDevice) {
  prepare_for_many_threads();
  // Many systems allow 32,768 threads in all, so the devices take turns.
  std::optional<FileLock> turn;
  const std::string lock = testing::TempDir() + "mersenne-scan-threads-test.lock";
  while (!eventually([&] { return (turn = FileLock::try_flock(lock, {})).has_value(); })) continue;
  expect_right_jobs(device(), 16384, 1, 1);
}

TEST_P(ThreadsFull, SoakOfAHundredThousandLaunches) { expect_right_jobs(device(), 16, 1600, 4); }

ON_EVERY_DEVICE(Threads);
ON_EVERY_DEVICE(ThreadsFull);

}  // namespace
}  // namespace mersenne::gpu
