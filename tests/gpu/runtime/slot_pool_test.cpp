// The pool alone, with no driver.
#include "gpu/runtime/slot_pool.h"
#include "tests/support/program.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace mersenne::gpu {
namespace {

struct Census {
  std::atomic<int> made = 0;
  std::atomic<int> alive = 0;
};

struct CountedSlot {
  explicit CountedSlot(Census& slots) : census(slots), number(census.made++) { ++census.alive; }
  CountedSlot(const CountedSlot&) = delete;
  CountedSlot& operator=(const CountedSlot&) = delete;
  ~CountedSlot() { --census.alive; }

  Census& census;
  int number;
  int holder = -1;  // not atomic: only the lease protects it
};

template <class Work>
void run_threads(int count, const Work& work) {
  std::vector<std::jthread> threads(count);
  for (int thread = 0; thread < count; ++thread) threads[thread] = std::jthread(work, thread);
}

TEST(SlotPool, MakesSlotsOnlyWhenNoneIsIdle) {
  Census census;
  SlotPool<CountedSlot> pool(8, [&] { return std::make_unique<CountedSlot>(census); });
  EXPECT_EQ(census.made, 0);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(pool.lease()->number, 0);
  const auto first = pool.lease();
  EXPECT_EQ(pool.lease()->number, 1);
  EXPECT_EQ(census.made, 2);
}

TEST(SlotPool, NeverLendsAgainASlotThatAnErrorLeftDirty) {
  Census census;
  SlotPool<CountedSlot> pool(1, [&] { return std::make_unique<CountedSlot>(census); });
  const auto fail_midway = [&] {
    const auto slot = pool.lease();
    slot->holder = 7;
    throw Fault("midway");
  };
  EXPECT_THROW(fail_midway(), Fault);
  EXPECT_EQ(census.alive, 0);
  EXPECT_EQ(pool.lease()->holder, -1);
}

TEST(SlotPool, LendsEachSlotToOneThreadAtATimeAndStaysBoundedThroughErrors) {
  constexpr int kCapacity = 3;
  Census census;
  std::atomic<int> attempts = 0;
  std::atomic<int> finished = 0;
  SlotPool<CountedSlot> pool(kCapacity, [&] {
    if (++attempts % 4 == 0) throw Fault("cannot make a slot");
    return std::make_unique<CountedSlot>(census);
  });
  run_threads(64, [&](int thread) {
    for (int job = 0; job < 50; ++job) {
      try {
        const auto slot = pool.lease();
        slot->holder = thread;
        std::this_thread::yield();
        EXPECT_EQ(slot->holder, thread);
        EXPECT_LE(census.alive, kCapacity);
        if (job % 10 == 0) throw Fault("a launch failed");
        ++finished;
      } catch (const Fault&) {
        continue;
      }
    }
  });
  EXPECT_GE(finished, 64 * 45 - attempts / 4);
}

TEST(SlotPool, MakesDoWithTheSlotsThatFit) {
  Census census;
  std::atomic<int> attempts = 0;
  std::atomic<int> finished = 0;
  SlotPool<CountedSlot> pool(8, [&] {
    if (++attempts > 2) throw OutOfDeviceMemory("full");
    return std::make_unique<CountedSlot>(census);
  });
  run_threads(32, [&](int /*thread*/) {
    const auto slot = pool.lease();
    EXPECT_TRUE(eventually([&] { return attempts >= 3; }));
    ++finished;
  });
  EXPECT_EQ(finished, 32);
  EXPECT_EQ(census.made, 2);
}

TEST(SlotPool, TellsEveryWaiterIfNoSlotFits) {
  std::atomic<int> refused = 0;
  SlotPool<int> pool(4, []() -> std::unique_ptr<int> { throw OutOfDeviceMemory("full"); });
  run_threads(32, [&](int /*thread*/) {
    EXPECT_THROW(pool.lease(), OutOfDeviceMemory);
    ++refused;
  });
  EXPECT_EQ(refused, 32);
}

}  // namespace
}  // namespace mersenne::gpu
