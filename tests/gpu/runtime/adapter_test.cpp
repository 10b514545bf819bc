// What every adapter must do, on real devices.
#include <gmock/gmock.h>

#include <chrono>
#include <cstdlib>
#include <ctime>

#include "tests/gpu/runtime/probes.h"

namespace mersenne::gpu {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class AdapterOclgrind : public DeviceTest {};
class Adapter : public DeviceTest {};
class AdapterFull : public DeviceTest {};

TEST_P(AdapterOclgrind, CopiesAndFillsExactlyTheirViews) {
  const Buffer<u32> words(device(), 8);
  const Buffer<u16> halves(device(), 3);
  const Buffer<u8> bytes(device(), 5);
  Staging<u32> host(device(), 8);
  Stream stream(device());
  EXPECT_THAT(std::vector(host.begin(), host.end()), testing::Each(0U));
  std::iota(host.begin(), host.end(), 10);

  stream.upload(words, host);
  stream.fill(words.view(1, 2), 0xDEADBEEF);
  stream.zero(words.view(3, 1));
  stream.copy(words.view(5, 2), words.first(2));
  stream.download(host.view(1, 7), words.view(1, 7));
  stream.wait();
  EXPECT_THAT(std::vector(host.begin(), host.end()),
              ElementsAre(10, 0xDEADBEEF, 0xDEADBEEF, 0, 14, 10, 0xDEADBEEF, 17));

  stream.fill(halves, 0xABCD);
  stream.zero(halves.view(1, 1));
  EXPECT_THAT(stream.read(halves), ElementsAre(0xABCD, 0, 0xABCD));
  stream.fill(bytes, 7);
  stream.fill(bytes.view(1, 3), 200);
  EXPECT_THAT(stream.read(bytes), ElementsAre(7, 200, 200, 200, 7));
}

TEST_P(AdapterOclgrind, RunsOnAlignedViewsOfSizesOffTheGroupSize) {
  const size_t step = device()->info().view_alignment / sizeof(u32);
  const Buffer<u32> values(device(), 2 * step + 200);
  Kernel transform = probe(device(), "transform");
  Stream stream(device());
  std::vector<u32> expected = counting(values.size());
  stream.write(values, expected);

  for (const size_t offset : {size_t{0}, step, 2 * step}) {
    for (const u32 count : {0, 1, 63, 64, 65, 199}) {
      const Affine map = some_map(count);
      transform(stream, {groups_for(count, 64), 64}, values.view(offset, count), count, map);
      for (size_t i = offset; i < offset + count; ++i) expected[i] = transformed(expected[i], map);
    }
  }
  transform(stream, {1, 64}, View<u32>{}, u32{0}, some_map(0));
  EXPECT_EQ(stream.read(values), expected);
}

void expect_reversal(const std::shared_ptr<Device>& device, Kernel& reverse, u32 count, u32 flaw = 0) {
  const Buffer<u32> values(device, count);
  Stream stream(device);
  const std::vector<u32> input = counting(count, 1);
  stream.write(values, input);
  reverse(stream, {1, 64, count * u32{sizeof(u32)}}, values, count, flaw);
  const std::vector<u32> output = stream.read(values);
  if (flaw == 0) {
    EXPECT_TRUE(std::equal(input.rbegin(), input.rend(), output.begin()));
  }
}

// oclgrind_test.cpp sets the variable, to see that Oclgrind's log alone fails a run.
TEST_P(AdapterOclgrind, SharesDynamicLocalMemory) {
  const char* flaw = std::getenv("MERSENNE_TEST_FLAW");
  Kernel reverse = probe(device(), "reverse");
  expect_reversal(device(), reverse, 100, flaw ? std::stoul(flaw) : 0);
}

TEST_P(Adapter, GivesAGroupAllTheLocalMemoryThatItReports) {
  Kernel reverse = probe(device(), "reverse");
  EXPECT_GE(reverse.largest_group(), 64U);
  // PoCL 6 counts nothing for the kernel's own array.
  EXPECT_LE(reverse.largest_dynamic_local_bytes(), device()->info().local_memory_bytes);
  EXPECT_GE(reverse.largest_dynamic_local_bytes(), device()->info().local_memory_bytes - 64);
  expect_reversal(device(), reverse, reverse.largest_dynamic_local_bytes() / sizeof(u32));
}

TEST_P(Adapter, DoesNotFuseAMultiplicationWithAnAddition) {
  if (!device()->info().has_fp64) GTEST_SKIP() << "no FP64";
  const Buffer<double> x(device(), 4);
  Stream stream(device());
  stream.write(x, std::vector{1 + 0x1p-30, 1 - 0x1p-30, -1.0, 5.0});
  probe(device(), "multiply_then_add")(stream, {1, 1}, x);
  EXPECT_EQ(stream.read(x)[3], 0.0);  // fused, it is -2^-60
}

TEST_P(Adapter, RefusesWhatItCannotDoAndLivesOn) {
  const DeviceInfo& info = device()->info();
  EXPECT_THROW(Buffer<u64>(device(), info.largest_allocation / 8 + 1), OutOfDeviceMemory);
  EXPECT_THAT(fault_of([&] { probe(device(), "absent"); }),
              AllOf(HasSubstr(info.name), HasSubstr("probes.absent")));

  const Buffer<u32> values(device(), 1);
  Kernel store_at = probe(device(), "store_at");
  Stream stream(device());
  // HIP and CUDA before 12.4 do not tell a kernel's parameters, and PoCL does not check their sizes.
  const bool is_opencl = info.name.starts_with("opencl");
  const bool is_cuda_13 = info.driver >= "CUDA 13" && info.name.starts_with("cuda");
  if (is_opencl || is_cuda_13) {
    EXPECT_THAT(fault_of([&] { store_at(stream, {1, 1}, values); }), HasSubstr("probes.store_at"));
    EXPECT_THAT(fault_of([&] {
                  store_at(stream, {1, 1}, values, u64{0}, u64{0});
                }),
                HasSubstr("do not match"));
  }
  if (is_cuda_13) {
    EXPECT_THAT(fault_of([&] { store_at(stream, {1, 1}, values, u32{0}); }), HasSubstr("do not match"));
  }
  store_at(stream, {1, 1}, values, u64{0});
  EXPECT_THAT(stream.read(values), ElementsAre(1));
  EXPECT_FALSE(device()->dead());
}

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

// Load on the machine lowers the share of time that a thread runs, so it cannot fail this.
TEST_P(Adapter, WaitsWithoutSpinning) {
  const Buffer<u32> value(device(), 1);
  Kernel iterate = probe(device(), "iterate");
  Stream stream(device());
  stream.zero(value);
  std::chrono::duration<double> waited{};
  double ran = 0;
  for (u32 steps = 1 << 20; waited.count() < 0.1 && steps != 0; steps *= 2) {
    iterate(stream, {1, 1}, value, steps);
    const auto began = std::chrono::steady_clock::now();
    const double ran_before = thread_seconds();
    stream.wait();
    ran = thread_seconds() - ran_before;
    waited = std::chrono::steady_clock::now() - began;
  }
  EXPECT_LT(ran, waited.count() / 2);
}

// In a process of its own, as the context dies.
TEST_P(AdapterFull, NamesTheLaunchOfAnIllegalAccessAndRetiresTheDevice) {
  if (device()->info().vendor != kVendorNvidia) GTEST_SKIP() << "other drivers end the process";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto crash = [&] {
    const Buffer<u32> values(device(), 1);
    Stream stream(device());
    probe(device(), "store_at")(stream, {1, 1}, values, u64{1} << 40);
    const std::string first = fault_of([&] { stream.wait(); });
    const std::string later = fault_of([&] { Buffer<u32>(device(), 1); });
    std::fprintf(stderr, "%s | %s\n", first.c_str(), later.c_str());
    return device()->dead();
  };
  EXPECT_EXIT(std::_Exit(crash() ? 0 : 1), testing::ExitedWithCode(0),
              "probes.store_at.* lost to an earlier error");
}

ON_EVERY_DEVICE(AdapterOclgrind);
ON_EVERY_DEVICE(Adapter);
ON_EVERY_DEVICE(AdapterFull);

}  // namespace
}  // namespace mersenne::gpu
