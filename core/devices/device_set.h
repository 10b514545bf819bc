// The devices of a run, and the rule for which of them gets what. A GPU's driver takes about a second to
// start, so none starts until it is named, or a job has shown itself to be worth it.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/base/run_context.h"
#include "core/devices/device_record.h"
#include "core/devices/duty.h"
#include "core/devices/search_engines.h"
#include "core/devices/watchdog.h"
#include "core/math/number_engine.h"
#include "core/squaring/squarer.h"

namespace mersenne {

// What one device can do. No engine starts its device before it gets work.
struct DeviceEngines {
  std::string description;  // such as "cuda:0: NVIDIA H100"
  std::shared_ptr<SearchEngine> search;
  std::shared_ptr<NumberEngine> numbers;
  std::shared_ptr<SquaringDevice> squaring;
  std::function<double()> patience;  // for the watchdog; may be empty
};

// What the user asked for with --device and --threads.
struct DeviceChoice {
  unsigned threads = 1;  // at most the cores
  DeviceEngines cpu;
  // The CPU works beside the GPUs. Otherwise it only stands in for them.
  bool includes_cpu = true;
  bool gpus_square = true;
  // Named GPUs start at once, and take small jobs too.
  bool names_gpus = false;
  // Starts the drivers. It may find no GPU. Empty where only the CPU is wanted.
  std::function<std::vector<DeviceEngines>()> open_gpus;
  // A GPU that has not answered for so long is retired.
  double watchdog_seconds = kDefaultWatchdogSeconds;
  double duty = 1;                  // the share of the time for which each device may be busy
  std::optional<u64> memory_bytes;  // for tables; by default what each device can spare
};

// Where a stage runs.
enum class Placement {
  Auto,  // by the choice and the size of the job
  Cpu,
  Gpu,     // on the GPUs however small the job, and on the CPU if there are none
  Hybrid,  // the same, but the CPU searches too
  Every,   // as Auto, but a CPU that was chosen beside the GPUs takes long jobs too
};

// Below this, a job that has a GPU to itself mostly waits for launches, and a core does as well.
inline constexpr u64 kSmallestGpuExponent = 100'000;
// Below this, the CPU has the cycles before a GPU has started.
inline constexpr u64 kCyclesWorthAGpu = u64{1} << 26;

// A device in the queue of long jobs.
struct JobDevice {
  std::shared_ptr<SquaringDevice> device;
  std::shared_ptr<DeviceRecord> record;
  unsigned jobs_at_once = 1;
  bool is_cpu = false;
  double seconds = 0;        // for a squaring of about the job's size, where there are devices to compare
  bool beside_gpus = false;  // the CPU, where it takes jobs while the GPUs are busy

  // If this is not 0, it stands for the GPU's batches, which pay once so many jobs could share them.
  unsigned least_jobs = 0;
  bool keeps_last_jobs = false;  // they would be no faster alone

  bool is_batch() const { return least_jobs > 0; }
  // For a squaring, with so many jobs sharing the work. Infinite for a GPU that declines or fails.
  double seconds_for(u64 exponent, unsigned jobs) const;
};

// Thread-safe. Make it with std::make_shared: a stopped scan does not wait for a driver that is slow to
// start.
class DeviceSet : public std::enable_shared_from_this<DeviceSet> {
 public:
  DeviceSet(DeviceChoice choice, const RunContext& context);

  unsigned threads() const { return choice_.threads; }
  double duty() const { return choice_.duty; }
  const std::shared_ptr<DeviceRecords>& records() const { return records_; }

  // Whether or not it was chosen.
  const DeviceEngines& cpu() const { return choice_.cpu; }
  // Starts the drivers, once. Each GPU has a watchdog.
  const std::vector<DeviceEngines>& gpus();
  // The GPUs, and then the CPU if it was chosen or there are none.
  std::vector<DeviceEngines> each();

  SearchEngines search_engines(Placement placement);
  // For a further engine on the CPU, which must rest when the others do.
  std::shared_ptr<SearchEngine> as_part_of_the_cpu(std::shared_ptr<SearchEngine> engine) const;
  // On the first GPU, or on the CPU. `cycles` is the length of the range whose cycles are wanted, if any.
  std::shared_ptr<NumberEngine> number_engine(Placement placement, u64 cycles = 0);
  // Where a long job on 2^exponent - 1 may run, the fastest GPU first, with their batches ahead. Unless GPUs
  // alone were asked for, those that are slower than the CPU are left out. The CPU is always there, last.
  std::vector<JobDevice> job_devices(Placement placement, u64 exponent);
  // Small tests start the drivers once there have been enough of them.
  void expect_test(u64 exponent);

 private:
  bool cpu_works() { return choice_.includes_cpu || gpus().empty(); }
  EngineList gpu_search_engines();
  std::shared_ptr<Duty> new_duty(Duty::Calls calls) const;
  std::optional<JobDevice> batches_of(const DeviceEngines& gpu, u64 exponent, bool runs_alone,
                                      const JobDevice* rival);

  DeviceChoice choice_;
  const RunContext context_;
  const std::shared_ptr<Duty> cpu_duty_ = new_duty(Duty::Calls::HaveACoreEach);
  const std::shared_ptr<DeviceRecords> records_;
  std::mutex mutex_;
  std::optional<std::vector<DeviceEngines>> gpus_;
  std::atomic<bool> gpus_are_open_ = false;
  std::atomic<double> small_test_seconds_ = 0;  // of one core
};

// How many cores to use when so many are asked for: 0, or more than there are, means all.
unsigned bounded_threads(u64 requested);

}  // namespace mersenne
