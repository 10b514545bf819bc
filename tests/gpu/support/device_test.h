// Runs a suite on every GPU device present. For a back end with no device, each test skips and says why.
//
//   class Sieve : public DeviceTest {};
//   TEST_P(Sieve, MatchesAPlainOne) { Stream stream(device()); ... }
//   ON_EVERY_DEVICE(Sieve);
//
// A suite whose name ends in Oclgrind is also run under Oclgrind, and fails if that logs anything. It must
// make all its device calls on the main thread, and stay tiny: Oclgrind runs 13,000 threads a second.
// MERSENNE_TEST_BACKENDS=cuda,hip fails the tests of these back ends where they would skip.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "gpu/runtime/device.h"

namespace mersenne::gpu {

// The parameter is a device's name as `--device` spells it, or the name of a back end that has no device.
class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  const std::shared_ptr<Device>& device() const { return device_; }

 private:
  std::shared_ptr<Device> device_;
};

std::vector<std::string> test_device_names();
std::string test_name_for_device(const testing::TestParamInfo<std::string>& parameter);

}  // namespace mersenne::gpu

#define ON_EVERY_DEVICE(suite)                                                                      \
  INSTANTIATE_TEST_SUITE_P(Devices, suite, testing::ValuesIn(::mersenne::gpu::test_device_names()), \
                           ::mersenne::gpu::test_name_for_device)
