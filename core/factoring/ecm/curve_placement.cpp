#include "core/factoring/ecm/curve_placement.h"

#include <cmath>

#include "core/factoring/ecm/curve_steps.h"

namespace mersenne {
namespace {

bool is_faster_on_a_gpu(DeviceSet& devices, u64 exponent, u64 b1, double curves) {
  constexpr double kSecondsWorthADriver = 3;
  SquaringDevice& cpu = *devices.cpu().squaring;
  const double on_cpu =
      CurveRoom(cpu, exponent, {}, {}).seconds_on_the_cpu(b1, static_cast<u64>(std::ceil(curves)));
  if (on_cpu < kSecondsWorthADriver) return false;
  const double products = 1.5 * kProductsForEachB1 * static_cast<double>(b1);
  return std::ranges::any_of(devices.gpus(), [&](const DeviceEngines& gpu) {
    try {
      const auto offer = gpu.squaring->batch_offer({.exponent = exponent, .variance = CurveSteps::kVariance});
      return offer && products * std::max(offer->seconds_alone, curves * offer->seconds) < on_cpu;
    } catch (const Fault&) {
      return true;  // the job meets the fault again, where it is told and counted
    }
  });
}

}  // namespace

void add_ecm_job(JobRunner& jobs, DeviceSet& devices, const LedgerEntry& entry, EcmOrder order) {
  const CurveGoal goal = order.request.goal.resolved(entry);
  const u64 b1 = goal.next_b1(entry);
  const double curves =
      goal.effort_left(goal.runs_afresh() ? LedgerEntry() : entry) / static_cast<double>(b1);
  jobs.set_placement(is_faster_on_a_gpu(devices, entry.exponent, b1, curves) ? Placement::Gpu
                                                                             : Placement::Auto);
  jobs.add(std::move(order));
  jobs.set_placement(Placement::Auto);
}

}  // namespace mersenne
