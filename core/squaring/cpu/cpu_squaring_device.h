// Offers the CPU to the prover: its FP64 transform, or GMP, which uses no FP64.
#pragma once

#include <memory>
#include <optional>

#include "core/squaring/transform_choice.h"

namespace mersenne {

// It declines nothing: what the transform cannot serve, GMP does.
std::shared_ptr<SquaringDevice> make_cpu_squaring_device(unsigned threads,
                                                         std::optional<TransformKind> wanted = {});

}  // namespace mersenne
