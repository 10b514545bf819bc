// `bench`: the standard workloads on the chosen devices, each at a size that suits their speed.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "apps/command.h"
#include "apps/options/devices.h"
#include "apps/options/output.h"
#include "core/base/errors.h"
#include "core/search/cpu/instruction_set.h"
#include "core/tools/bench/figures.h"
#include "gpu/squaring/gpu_squaring_device.h"

namespace mersenne {
namespace {

constexpr double kDefaultBenchSeconds = 5;
// A job that runs to its end may take this many times --seconds.
constexpr double kWholeJobAllowance = 10;

double bench_seconds(const Arguments& arguments) {
  const auto text = arguments.text("seconds");
  if (!text) return kDefaultBenchSeconds;
  double seconds = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), seconds);
  const bool in_range = seconds >= 0.1 && seconds <= 86400;  // false for NaN
  if (error != std::errc() || end != text->data() + text->size() || !in_range) {
    throw UsageError(fmt::format("--seconds: '{}' is not a number from 0.1 to 86400", *text));
  }
  return seconds;
}

std::vector<bench::Workload> bench_workloads(const Arguments& arguments) {
  if (arguments.operands().empty()) return bench::standard_workloads();
  std::vector<bench::Workload> workloads;
  for (const std::string& name : arguments.operands()) {
    for (bench::Workload& workload : bench::workloads_named(name)) workloads.push_back(std::move(workload));
  }
  return workloads;
}

class Bench {
 public:
  explicit Bench(const Arguments& arguments)
      : seconds_(bench_seconds(arguments)),
        full_(arguments.has("full")),
        devices_(arguments),
        rig_{devices_.each_search_engine(), devices_.threads(), kernel_from(arguments)} {}

  bench::Setting setting(const Arguments& arguments) {
    bench::Setting result{
        std::string(program_version()), {}, rig_.threads, arguments.text("kernel").value_or("auto")};
    for (const auto& gpu : devices_.selection().gpus)
      result.devices.push_back(gpu->info().name + ": " + gpu->info().model);
    if (devices_.selection().cpu)
      result.devices.push_back(fmt::format("cpu: {}", cpu::supported_instruction_sets().front().name));
    return result;
  }

  bench::Figure run(const bench::Workload& workload) {
    const bench::Size& size = size_of(workload);
    return {workload.name, &size == &workload.sizes.back(),
            std::visit([&](const auto& job) { return measure(job); }, size.job)};
  }

 private:
  const bench::Size& size_of(const bench::Workload& workload) {
    if (workload.sizes.size() == 1) return workload.sizes.back();
    // Also under --full: it starts the devices, which no figure should include.
    if (!deep_rate_) deep_rate_ = bench::measure(bench::kDeepJob, rig_, 0.2).k_per_second;
    if (full_) return workload.sizes.back();
    const bool gpu_can_prove =
        std::ranges::any_of(devices_.selection().gpus, [](const auto& gpu) { return gpu->info().has_fp64; });
    return bench::size_for(workload, *deep_rate_ * seconds_ * kWholeJobAllowance, gpu_can_prove);
  }

  bench::Measurement measure(const bench::SteadyJob& job) { return bench::measure(job, rig_, seconds_); }
  bench::Measurement measure(const bench::ScanJob& job) { return bench::measure(job, rig_); }
  bench::Measurement measure(const bench::ProofJob& job) {
    ProverSettings settings{.gpus_take_small_exponents = true};
    for (const auto& gpu : devices_.selection().gpus) settings.gpus.push_back(gpu::make_squaring_device(gpu));
    return bench::measure(job, settings);
  }

  double seconds_;
  bool full_;
  Devices devices_;
  bench::Rig rig_;
  std::optional<double> deep_rate_;
};

int run_bench_command(const Arguments& arguments) {
  const std::vector<bench::Workload> workloads = bench_workloads(arguments);
  const bool as_json = arguments.text("format") == "json";
  Output output(arguments);
  Bench bench(arguments);
  const bench::Setting setting = bench.setting(arguments);
  if (!as_json) output.write(bench::table_heading(setting));
  std::vector<bench::Figure> figures;
  for (const bench::Workload& workload : workloads) {
    figures.push_back(bench.run(workload));
    if (!as_json) output.write(bench::table_row(figures.back()));
  }
  if (as_json) output.write(bench::json_document(setting, figures));
  output.commit();
  return 0;
}

const CommandRegistration kBenchCommand({
    .name = "bench",
    .summary = "Measures the speed of this machine on standard workloads",
    .operands = {.usage = "[WORKLOAD...]", .most = kAnyNumber},
    .description =
        "The workloads are deep, mid, wide, all, prove and cpu-deep; with none named, all six run. P:LEVEL "
        "is the steady rate at one bit level, from exponent P on, and sweep is 21 of those.\n"
        "Each goes through the real pipeline, with its checks, a temporary ledger and an output file, and "
        "its answer is checked: a wrong one is exit 1. No figure includes the start of a device. On a slow "
        "device, mid, wide, all and prove run at a smaller size, which is marked as scaled.",
    .examples = {"bench", "bench deep --kernel montgomery --seconds 20",
                 "bench sweep --format json --out sweep.json"},
    .options = {{"Measuring",
                 {{"seconds", "S",
                   "Take each steady rate over S seconds, and size the other workloads to at most about ten "
                   "times that. Default: 5."},
                  {"full", "", "Run every workload at full size, however long it takes."},
                  {"format", "table|json", "Default: table."}}},
                output_options(),
                search_device_options()},
    .run = run_bench_command,
});

}  // namespace
}  // namespace mersenne
