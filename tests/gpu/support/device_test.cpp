#include "tests/gpu/support/device_test.h"

#include <algorithm>
#include <cstdlib>

#include "gpu/devices/registry.h"

namespace mersenne::gpu {
namespace {

const char* required_backends() { return std::getenv("MERSENNE_TEST_BACKENDS"); }

bool is_left_out(const Backend& backend) {
  return required_backends() != nullptr &&
         std::string_view(required_backends()).find(backend.name) == std::string::npos;
}

}  // namespace

std::vector<std::string> test_device_names() {
  std::vector<std::string> names;
  for (const Backend& backend : backends()) {
    if (is_left_out(backend)) continue;
    const DeviceList& devices = backend.discover().devices;
    for (const auto& device : devices) names.push_back(device->info().name);
    if (devices.empty()) names.push_back(backend.name);
  }
  return names;
}

std::string test_name_for_device(const testing::TestParamInfo<std::string>& parameter) {
  std::string name = parameter.param;
  std::ranges::replace(name, ':', '_');
  return name;
}

void DeviceTest::SetUp() {
  for (const Backend& backend : backends()) {
    if (!GetParam().starts_with(backend.name)) continue;
    const Discovery& found = backend.discover();
    for (const auto& device : found.devices) {
      if (device->info().name == GetParam()) device_ = device;
    }
    if (device_) return;
    if (required_backends() != nullptr) FAIL() << "no " << backend.name << " device: " << found.why_missing;
    GTEST_SKIP() << "no " << backend.name << " device: " << found.why_missing;
  }
  FAIL() << "no back end has " << GetParam();
}

}  // namespace mersenne::gpu
