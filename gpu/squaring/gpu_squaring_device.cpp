#include "gpu/squaring/gpu_squaring_device.h"

#include <fmt/core.h>

#include "core/base/notice.h"
#include "core/squaring/squarer_trial.h"
#include "gpu/squaring/gpu_squarer.h"

namespace mersenne::gpu {
namespace {

class GpuSquaringDevice : public SquaringDevice {
 public:
  explicit GpuSquaringDevice(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  std::string name() const override { return device_->info().name; }

  std::unique_ptr<Squarer> make_squarer(u64 exponent, u32 longer_than) override {
    if (!device_->info().has_fp64) {
      if (!told_of_fp64_.exchange(true)) notice(name() + " has no FP64, so it runs no primality tests");
      return nullptr;
    }
    const auto plan = plan_transform(exponent, longer_than, tile_points_for(device_->info()));
    if (!plan) {
      notice(
          fmt::format("M{} is past the longest transform of {}, and must run on the CPU", exponent, name()));
      return nullptr;
    }
    try {
      std::unique_ptr<Squarer> squarer = make_gpu_squarer(device_, exponent, *plan);
      if (gives_known_answers(*squarer, exponent)) return squarer;
      throw Fault(fmt::format("its transform of {} words gave a wrong product", plan->words()));
    } catch (const OutOfDeviceMemory&) {
      notice(fmt::format("M{} does not fit the memory of {}, and must run elsewhere", exponent, name()));
      return nullptr;
    }
  }

 private:
  std::shared_ptr<Device> device_;
  std::atomic<bool> told_of_fp64_ = false;
};

}  // namespace

std::shared_ptr<SquaringDevice> make_squaring_device(std::shared_ptr<Device> device) {
  return std::make_shared<GpuSquaringDevice>(std::move(device));
}

}  // namespace mersenne::gpu
