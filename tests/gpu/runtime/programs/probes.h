// Small kernels that show whether the runtime passes on what it is given.
#include "kernels/dialect.h"
#include "tests/gpu/runtime/affine.h"

KERNEL(256, 1) transform(GLOBAL u32* values, u32 count, Affine map) {
  const u32 i = global_id();
  if (i < count) values[i] = (u32)((values[i] * map.factor + map.addend) >> 8);
}

// Reverses `count` values through dynamic local memory. Each flaw above 0 plants one fault for Oclgrind.
KERNEL(256, 1) reverse(GLOBAL u32* values, u32 count, u32 flaw DYNAMIC_LOCAL_PARAMETER(u32, staged)) {
  DYNAMIC_LOCAL_DECLARATION(u32, staged);
  LOCAL_ARRAY(u32, last, 1);
  if (local_id() == 0) last[0] = count - 1;
  for (u32 i = local_id(); i < count; i += group_size()) {
    if (flaw != 1 || i != 0) staged[i] = values[i];
  }
  group_barrier();
  for (u32 i = local_id(); i < count; i += group_size()) values[i] = staged[last[0] - i];
  if (flaw == 2) staged[0] = local_id();
  if (flaw == 3 && local_id() == 0) values[count] = 0;
}

// Stays busy for as long as it is asked to.
KERNEL(64, 1) iterate(GLOBAL u32* value, u32 steps) {
  u32 x = value[0];
  for (u32 step = 0; step < steps; ++step) x = x * x + step;
  value[0] = x;
}

KERNEL(64, 1) store_at(GLOBAL u32* values, u64 index) { values[index] = 1; }

#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
KERNEL(64, 1) multiply_then_add(GLOBAL double* x) { x[3] = x[0] * x[1] + x[2]; }
#endif
