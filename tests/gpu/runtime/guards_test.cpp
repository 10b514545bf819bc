// The checks that stand between an engine and any driver, on a driver that only counts and fails when told
// to.
#include <gmock/gmock.h>

#include <cstdlib>
#include <thread>

#include "tests/gpu/runtime/probes.h"
#include "tests/support/notice_capture.h"
#include "tests/support/system.h"

namespace mersenne::gpu {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using ErrorKind = driver::DriverError::Kind;

struct DriverLog {
  std::atomic<int> contexts = 0;
  std::atomic<int> modules = 0;
  int commands = 0;
  int waits = 0;
  std::optional<ErrorKind> next_wait_fails;
};

class FakeDriver final : public driver::Context,
                         public driver::Queue,
                         public driver::Module,
                         public driver::Function,
                         public driver::Memory {
 public:
  explicit FakeDriver(DriverLog& log) : log_(log) {}

  std::unique_ptr<Memory> allocate(size_t /*bytes*/) override { return another(); }
  std::unique_ptr<driver::PinnedMemory> allocate_pinned(size_t /*bytes*/) override {
    throw driver::DriverError("no room", ErrorKind::OutOfMemory);
  }
  std::unique_ptr<Queue> make_queue() override { return another(); }
  std::unique_ptr<Module> load(const Program& /*program*/) override {
    ++log_.modules;
    return another();
  }
  std::unique_ptr<Function> find_function(const std::string& /*name*/) override { return another(); }
  u32 largest_group() const override { return 128; }
  u32 static_local_bytes() const override { return 24; }

  void upload(const driver::Region& /*to*/, const void* /*from*/) override { ++log_.commands; }
  void download(void* /*to*/, const driver::Region& /*from*/) override { ++log_.commands; }
  void copy(const driver::Region& /*to*/, const driver::Region& /*from*/) override { ++log_.commands; }
  void fill(const driver::Region& /*to*/, const void* /*pattern*/, size_t /*bytes*/) override {
    ++log_.commands;
  }
  void launch(Function& /*function*/, const LaunchShape& /*shape*/,
              std::span<const driver::Argument> /*arguments*/) override {
    ++log_.commands;
  }
  void wait() override {
    ++log_.waits;
    if (const auto kind = std::exchange(log_.next_wait_fails, std::nullopt))
      throw driver::DriverError("boom", *kind);
  }

 private:
  std::unique_ptr<FakeDriver> another() { return std::make_unique<FakeDriver>(log_); }

  DriverLog& log_;
};

class Guards : public testing::Test {
 protected:
  std::shared_ptr<Device> make_device(const char* name) {
    const DeviceInfo info{.name = name,
                          .memory_bytes = 8 << 20,
                          .largest_allocation = 1 << 20,
                          .local_memory_bytes = 1024,
                          .largest_group = 256,
                          .view_alignment = 256};
    return std::make_shared<Device>(info, [this] {
      ++log.contexts;
      return std::make_unique<FakeDriver>(log);
    });
  }

  DriverLog log;
  std::shared_ptr<Device> device = make_device("fake:0");
};

TEST_F(Guards, BuffersTogetherLeaveAnEighthOfTheMemoryFree) {
  std::vector<Buffer<u8>> buffers(7);
  for (Buffer<u8>& buffer : buffers) buffer = {device, 1 << 20};
  EXPECT_THROW(Buffer<u8>(device, 1), OutOfDeviceMemory);
  buffers.pop_back();
  EXPECT_EQ(Buffer<u8>(device, 1 << 20).size(), 1U << 20);
}

TEST_F(Guards, OnlyAFirstLaunchGetsTheTimeToCompile) {
  Device lazy({.compiles_at_launch = true}, nullptr);
  const LaunchShape shape{.groups = 2, .group_size = 64};
  Device::Hold first = lazy.expect_compiling("a", shape);
  EXPECT_GT(lazy.patience(), 1);
  first.reset();
  EXPECT_EQ(lazy.expect_compiling("a", shape), nullptr);
  EXPECT_EQ(lazy.patience(), 1);
  EXPECT_NE(lazy.expect_compiling("b", shape), nullptr);
  EXPECT_EQ(device->expect_compiling("a", shape), nullptr);
}

TEST_F(Guards, ADeviceStartsOneContextAndLoadsAProgramOnceWhenFirstUsed) {
  EXPECT_EQ(log.contexts, 0);
  std::vector<std::jthread> threads(32);
  for (std::jthread& thread : threads) thread = std::jthread([&] { probe(device, "transform"); });
  threads.clear();
  EXPECT_EQ(log.contexts, 1);
  EXPECT_EQ(log.modules, 1);
}

TEST_F(Guards, NoViewReachesPastItsMemory) {
  Buffer<u32> buffer(device, 10);
  EXPECT_EQ(buffer.view(4, 6).view(5, 1).raw().region.offset, 36U);
  EXPECT_EQ(buffer.view(10, 0).size(), 0U);
  EXPECT_THROW(buffer.view(4, 7), Fault);
  EXPECT_THROW(buffer.view(11, 0), Fault);
  EXPECT_THROW(buffer.view(2, 3).first(4), Fault);  // though the buffer has room
  EXPECT_THROW(buffer.view(2, ~size_t{0}), Fault);
  EXPECT_THROW(Buffer<u32>(device, size_t{1} << 62), OutOfDeviceMemory);  // its bytes wrap to 0
  EXPECT_THROW(Staging<u32>().first(1), Fault);

  const Buffer<u32> moved = std::exchange(buffer, {});
  EXPECT_EQ(moved.size(), 10U);
  EXPECT_EQ(buffer.size(), 0U);
}

TEST_F(Guards, ABadCopyNeverReachesTheDriver) {
  const Buffer<u32> padded(device, 16);
  const Buffer<u32> unpadded(device, 13);
  const Buffer<u32> foreign(make_device("fake:1"), 13);
  std::vector<u32> host(14);
  Stream stream(device);
  EXPECT_THAT(fault_of([&] { stream.copy(unpadded, padded); }), HasSubstr("52 and 64 bytes"));
  EXPECT_THROW(stream.copy(padded, unpadded), Fault);
  EXPECT_THROW(stream.write(unpadded, host), Fault);
  EXPECT_THROW(stream.read(host, padded), Fault);
  EXPECT_THAT(fault_of([&] { stream.copy(padded.view(3, 4), padded.first(4)); }), HasSubstr("overlap"));
  EXPECT_THAT(fault_of([&] { stream.copy(unpadded, foreign); }), HasSubstr("fake:1"));
  EXPECT_THAT(fault_of([&] { stream.zero(foreign); }), HasSubstr("fake:1"));
  stream.zero(padded.first(0));
  EXPECT_EQ(log.commands, 0);

  stream.copy(unpadded, padded.first(13));
  stream.copy(padded.view(4, 4), padded.first(4));
  EXPECT_EQ(log.commands, 2);
}

TEST_F(Guards, ABadLaunchNeverReachesTheDriver) {
  const auto other_device = make_device("fake:1");
  const Buffer<u32> buffer(device, 100);
  const Buffer<u32> foreign(other_device, 100);
  Kernel kernel = probe(device, "k");
  Stream stream(device);
  Stream foreign_stream(other_device);
  EXPECT_THAT(fault_of([&] {
                kernel(stream, {1, 1}, buffer.view(8, 1));
              }),
              AllOf(HasSubstr("probes.k"), HasSubstr("byte 32"), HasSubstr("256")));
  EXPECT_THROW(kernel(stream, {1, 1}, foreign), Fault);
  EXPECT_THROW(kernel(foreign_stream, {1, 1}, buffer), Fault);
  EXPECT_THROW(kernel(stream, {1, 0}), Fault);
  EXPECT_THROW(kernel(stream, {1, 257}), Fault);
  EXPECT_THROW(kernel(stream, {1 << 24, 256}), Fault);
  EXPECT_THROW(kernel(stream, {1, 1, 1001}), Fault);
  EXPECT_THROW(groups_for(u64{1} << 32, 1), Fault);
  kernel(stream, {0, 1});
  EXPECT_EQ(log.commands, 0);

  kernel(stream, {(1 << 24) - 1, 256, 1000}, buffer.view(64, 36));
  EXPECT_EQ(log.commands, 1);
}

TEST_F(Guards, AnErrorNamesTheLaunchesInFlightAndNoOthers) {
  Stream stream(device);
  Stream other_stream(device);
  probe(device, "finished")(stream, {1, 1});
  stream.wait();
  probe(device, "first")(stream, {3, 64, 16});
  probe(device, "elsewhere")(other_stream, {1, 1});
  probe(device, "second")(stream, {5, 32});
  log.next_wait_fails = ErrorKind::Passing;
  EXPECT_EQ(fault_of([&] { stream.wait(); }),
            "fake:0: waiting; last launch probes.second (5 groups of 32), "
            "after probes.first (3 groups of 64, 16 local bytes): boom");
  EXPECT_FALSE(device->dead());
}

TEST_F(Guards, AfterAStickyErrorEveryUseRepeatsItsCause) {
  Kernel innocent = probe(device, "innocent");
  Stream stream(device);
  Stream other_stream(device);
  EXPECT_THROW(Staging<u32>(device, 1), OutOfDeviceMemory);
  EXPECT_FALSE(device->dead());

  probe(device, "guilty")(stream, {1, 1});
  log.next_wait_fails = ErrorKind::Sticky;
  EXPECT_THROW(stream.wait(), Fault);
  EXPECT_TRUE(device->dead());
  EXPECT_THAT(fault_of([&] {
                innocent(other_stream, {1, 1});
              }),
              AllOf(HasSubstr("guilty"), Not(HasSubstr("innocent"))));
  EXPECT_THAT(fault_of([&] { Buffer<u32>(device, 1); }), HasSubstr("guilty"));
  EXPECT_EQ(log.commands, 1);
}

TEST_F(Guards, AStreamBoundsItsQueueAndDrainsItBeforeItGoes) {
  Kernel kernel = probe(device, "k");
  {
    Stream stream(device);
    for (int i = 0; i < 1100; ++i) kernel(stream, {1, 1});
    EXPECT_EQ(log.waits, 2);
  }
  EXPECT_EQ(log.waits, 3);
}

TEST_F(Guards, TheTraceNeitherWaitsNorSpeaksUnlessAskedFor) {
  const NoticeCapture notices;
  device->set_log(notices.log());
  Kernel kernel = probe(device, "k");
  set_environment("MERSENNE_TRACE", "1");
  Stream traced(device);
  set_environment("MERSENNE_TRACE", "");
  Stream plain(device);

  kernel(plain, {2, 8});
  EXPECT_EQ(log.waits, 0);
  EXPECT_EQ(notices.text(), "");
  kernel(traced, {2, 8});
  EXPECT_EQ(log.waits, 1);
  EXPECT_THAT(notices.text(), HasSubstr("fake:0: probes.k (2 groups of 8) took "));
}

}  // namespace
}  // namespace mersenne::gpu
