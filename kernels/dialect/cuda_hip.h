// The dialect in CUDA and HIP. host.h says what each name means.
#ifdef __HIP__
#include <hip/hip_runtime.h>
// HIP's second launch bound counts waves, not groups.
#define KERNEL(max_group_size, min_groups_per_unit) \
  extern "C" __global__ void __launch_bounds__(max_group_size)
#define UNROLL_FULLY _Pragma("clang loop unroll(full)")
#else
#define UNROLL_FULLY _Pragma("unroll")
#define KERNEL(max_group_size, min_groups_per_unit) \
  extern "C" __global__ void __launch_bounds__(max_group_size, min_groups_per_unit)
#endif
#define KERNEL_OF_SIZE KERNEL

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;

#define FUNCTION __device__ __forceinline__
#define GROUP_FUNCTION FUNCTION
#define GLOBAL
#define LOCAL
#define RESTRICT __restrict__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define LOCAL_ARRAY(type, name, size) __shared__ type name[size]
#define DYNAMIC_LOCAL_PARAMETER(type, name)
#define DYNAMIC_LOCAL_DECLARATION(type, name) extern __shared__ type name[]

#define local_id() ((u32)threadIdx.x)
#define group_id() ((u32)blockIdx.x)
#define group_count() ((u32)gridDim.x)
#define group_size() ((u32)blockDim.x)
#define global_id() (group_id() * group_size() + local_id())
#define group_barrier() __syncthreads()

#define atomic_add_u32(address, value) atomicAdd(address, value)
#define atomic_or_u32(address, value) atomicOr(address, value)
#define atomic_exchange_u32(address, value) atomicExch(address, value)
#define mul_hi_u32(a, b) __umulhi(a, b)
#define mul_hi_u64(a, b) __umul64hi(a, b)
#define count_ones_u32(x) ((u32)__popc(x))
#define leading_zeros_u32(x) ((u32)__clz((int)(x)))
#define leading_zeros_u64(x) ((u32)__clzll((long long)(x)))

#define low_word(x) ((u32)__double2loint(x))
#define high_word(x) ((u32)__double2hiint(x))
#define float_bits(x) __float_as_uint(x)
#define double_from_words(high, low) __hiloint2double((int)(high), (int)(low))
