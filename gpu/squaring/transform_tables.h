// The roots of unity and the weights of one transform, worked out in long double and rounded once.
// The kernels in kernels/squaring say how each table is indexed.
#pragma once

#include <vector>

#include "core/squaring/squarer.h"
#include "gpu/squaring/transform_plan.h"
#include "kernels/squaring/layout.h"

namespace mersenne::gpu {

CarryConstants carry_constants(const TransformPlan& plan);
CarryStep carry_step(const TransformPlan& plan, const SquaringStep& step);
std::vector<Complex> carry_roots(const TransformPlan& plan);
std::vector<Weight> carry_weights(const TransformPlan& plan);

std::vector<Complex> stage_roots();

std::vector<Complex> strided_coarse_roots(const StridedPass& pass);
std::vector<Complex> strided_root_offsets(const StridedPass& pass);

std::vector<ProductLine> product_lines(const TransformPlan& plan);
std::vector<Complex> product_line_roots(const TransformPlan& plan);

}  // namespace mersenne::gpu
