#include "core/jobs/power_job.h"

#include "core/base/big_integer.h"

namespace mersenne {

RunPlan gerbicz_plan(RunState start, u64 last, std::string_view stage, const Powering& powering) {
  return {std::move(start),
          last,
          kGerbiczRegisters,
          "Gerbicz",
          stage,
          [&powering](Squarer& squarer, RunState& state, u64 end) {
            return make_gerbicz_sequence(squarer, state, end, powering);
          }};
}

PowerJob::PowerJob(Request request, CheckpointSettings checkpoints, JobProgressHandler on_progress)
    : powering_{std::move(request.bits)},
      run_(gerbicz_plan({.exponent = request.exponent,
                         .type = "power",
                         .parameters = {request.squarings, to_uint256(request.start).low64(),
                                        to_uint256(powering_.bits).low64()},
                         .trusted = {0, std::move(request.start)}},
                        request.squarings, "a power", powering_),
           std::move(checkpoints), std::move(on_progress)) {}

bool PowerJob::begin(const RunContext& context) {
  run_.resume(context.log);
  return !run_.finished();
}

}  // namespace mersenne
