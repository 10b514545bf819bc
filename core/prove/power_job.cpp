#include "core/prove/power_job.h"

#include "core/base/big_integer.h"

namespace mersenne {

RunPlan gerbicz_plan(ProofState start, u64 last, std::string_view stage, const Powering& powering) {
  return {std::move(start),
          last,
          kGerbiczRegisters,
          "Gerbicz",
          stage,
          [&powering](Squarer& squarer, ProofState& state, u64 end) {
            return make_gerbicz_sequence(squarer, state, end, powering);
          }};
}

PowerJob::PowerJob(u64 exponent, mpz_class start, u64 squarings, mpz_class bits,
                   CheckpointSettings checkpoints, ProofProgressHandler on_progress)
    : powering_{std::move(bits)},
      run_(gerbicz_plan(
               {.exponent = exponent,
                .type = RunType::Power,
                .parameters = {squarings, to_uint256(start).low64(), to_uint256(powering_.bits).low64()},
                .trusted = {0, std::move(start)}},
               squarings, "a power", powering_),
           std::move(checkpoints), std::move(on_progress)) {}

bool PowerJob::begin(const RunContext& context) {
  run_.resume(context.log);
  return !run_.finished();
}

}  // namespace mersenne
