#include "gpu/squaring/gpu_squaring_device.h"

#include <fmt/format.h>

#include "core/squaring/squarer_trial.h"
#include "gpu/squaring/gpu_squarer.h"

namespace mersenne::gpu {
namespace {

class GpuSquaringDevice : public SquaringDevice {
 public:
  GpuSquaringDevice(std::shared_ptr<Device> device, Log log)
      : device_(std::move(device)), log_(std::move(log)) {}

  std::string name() const override { return device_->info().name; }

  bool can_square() const override { return device_->info().has_fp64; }

  std::unique_ptr<Squarer> make_squarer(const SquarerRequest& request) override {
    const u64 exponent = request.exponent;
    if (!can_square()) {
      if (!told_of_fp64_.exchange(true)) log_.notice(name() + " has no FP64, so it runs no primality tests");
      return nullptr;
    }
    const auto plan = plan_transform(exponent, request.longer_than, tile_points_for(device_->info()));
    if (!plan) {
      log_.notice(
          fmt::format("M{} is past the longest transform of {}, and must run on the CPU", exponent, name()));
      return nullptr;
    }
    try {
      SquarerRequest with_trial = request;
      with_trial.registers = std::max(request.registers, kTrialRegisters);
      std::unique_ptr<Squarer> squarer = make_gpu_squarer(device_, with_trial, *plan);
      if (gives_known_answers(*squarer, with_trial)) return squarer;
      throw WrongResult(fmt::format("its transform of {} words gave a wrong product", plan->words()));
    } catch (const OutOfDeviceMemory&) {
      log_.notice(fmt::format("M{} does not fit the memory of {}, and must run elsewhere", exponent, name()));
      return nullptr;
    }
  }

 private:
  std::shared_ptr<Device> device_;
  Log log_;
  std::atomic<bool> told_of_fp64_ = false;
};

}  // namespace

std::shared_ptr<SquaringDevice> make_squaring_device(std::shared_ptr<Device> device, Log log) {
  return std::make_shared<GpuSquaringDevice>(std::move(device), std::move(log));
}

}  // namespace mersenne::gpu
