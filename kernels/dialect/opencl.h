// The dialect in OpenCL C 1.2. host.h says what each name means.
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef int i32;
typedef ulong u64;
typedef long i64;

#define KERNEL(max_group_size, min_groups_per_unit) __kernel void
#ifdef REGISTERS_ARE_LIMITED
// NVIDIA's compiler ignores its limit on registers for a kernel that names its size.
#define KERNEL_OF_SIZE KERNEL
#else
#define KERNEL_OF_SIZE(size, min_groups_per_unit) \
  __kernel __attribute__((reqd_work_group_size(size, 1, 1))) void
#endif
#ifdef ON_RUSTICL
// Forced to inline everything early, Mesa drops stores that feed a copy of a struct.
#define FUNCTION static inline
#else
#define FUNCTION static inline __attribute__((always_inline))
#endif
// Left alone it keeps some calls, and llvmpipe crashes on a barrier in one.
#define GROUP_FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define RESTRICT restrict
#define UNROLL _Pragma("unroll")
#define UNROLL_FULLY _Pragma("clang loop unroll(full)")
#define NO_UNROLL _Pragma("unroll 1")
#define LOCAL_ARRAY(type, name, size) __local type name[size]
#define DYNAMIC_LOCAL_PARAMETER(type, name) , __local type* name
#define DYNAMIC_LOCAL_DECLARATION(type, name)

#define local_id() ((u32)get_local_id(0))
#define group_id() ((u32)get_group_id(0))
#define group_count() ((u32)get_num_groups(0))
#define group_size() ((u32)get_local_size(0))
#define global_id() ((u32)get_global_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)

#define atomic_add_u32(address, value) atomic_add(address, value)
#define atomic_or_u32(address, value) atomic_or(address, value)
#define atomic_exchange_u32(address, value) atomic_xchg(address, value)
#define mul_hi_u32(a, b) mul_hi((u32)(a), (u32)(b))
#define mul_hi_u64(a, b) mul_hi((u64)(a), (u64)(b))
#define count_ones_u32(x) popcount((u32)(x))
#define leading_zeros_u32(x) clz((u32)(x))
#define leading_zeros_u64(x) ((u32)clz((u64)(x)))

#define low_word(x) ((u32)as_ulong(x))
#define high_word(x) ((u32)(as_ulong(x) >> 32))
#define float_bits(x) as_uint(x)
#define double_from_words(high, low) as_double(upsample((u32)(high), (u32)(low)))
