// How threads, groups and launches work together beyond a group's barrier. Each has a portable spelling, and
// a faster one for NVIDIA's compilers, which take the same assembly in CUDA and in OpenCL.
#ifndef MERSENNE_KERNELS_COOPERATION_H
#define MERSENNE_KERNELS_COOPERATION_H

#include "kernels/dialect.h"

#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
#define ON_NVIDIA
// For data that is used once, and should not push tables out of a unit's cache. The first is new with sm_70.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define PAST_THE_CACHE ".L1::no_allocate"
#else
#define PAST_THE_CACHE ".cg"
#endif
#endif

// PoCL miscompiles the barriers that follow an early return. So a kernel that has this must also do nothing,
// but pass its barriers, where the flag is false. Other compilers then know the flag to be true.
#if defined(ON_NVIDIA) || defined(__HIP__)
#define MAY_RETURN_UNLESS(flag) \
  if (!(flag)) return
#else
#define MAY_RETURN_UNLESS(flag)
#endif

// A barrier for each `size` consecutive threads of the group's `threads`. All of the group must come to it.
GROUP_FUNCTION void team_barrier(const u32 size, const u32 threads) {
#ifdef ON_NVIDIA
  if (threads % 32 == 0 && 32 % size == 0) {
    asm volatile("bar.warp.sync 0xFFFFFFFF;" ::: "memory");
    return;
  }
#endif
  // Such a barrier takes all 16 that a group can have. With smaller groups, or on later cards, that would
  // leave room for too few groups on a unit.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 1000
  if (threads == 512 && size == 64) {
    asm volatile("bar.sync %0, 64;" ::"r"(1 + local_id() / size) : "memory");
    return;
  }
#endif
  (void)size;
  (void)threads;
  group_barrier();
}

// These two tell a compiler not to move work, where that would cost it more registers than it has. The first
// has a value computed by now, and not where it is used.
FUNCTION void compute_by_now(i64* value) {
#ifdef __AMDGCN__
  __asm__ volatile("" : "+v"(*value));
#endif
  (void)value;
}

// The second hides an index into a kernel's argument, or AMD's compiler reads every element at the start.
FUNCTION u32 read_only_now(u32 index) {
#ifdef __AMDGCN__
  __asm__ volatile("" : "+s"(index));
#endif
  return index;
}

// A hint that these 64 bytes will be read soon.
FUNCTION void prefetch_bytes(GLOBAL const void* address) {
#ifdef ON_NVIDIA
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
  (void)address;
}

// A kernel that is launched with `overlaps` may start while the launch before it still runs. It must call
// this before it touches memory that an earlier launch uses.
FUNCTION void await_earlier_launches(void) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
#endif
}

// A word for another group of the same launch. It arrives whole or not at all, and each has a tag that tells
// it from what its place held before. So none vouches for anything else, and they need no fence.
FUNCTION void send_message(GLOBAL u32* place, u32 message) {
#if defined(ON_NVIDIA)
  asm volatile("st.volatile.global.u32 [%0], %1;" ::"l"(place), "r"(message));
#elif defined(__HIP__)
  __atomic_store_n(place, message, __ATOMIC_RELAXED);
#else
  atomic_exchange_u32(place, message);
#endif
}

FUNCTION u32 look_for_message(GLOBAL u32* place) {
#if defined(ON_NVIDIA)
  u32 message;
  asm volatile("ld.volatile.global.u32 %0, [%1];" : "=r"(message) : "l"(place));
  return message;
#elif defined(__HIP__)
  return __atomic_load_n(place, __ATOMIC_RELAXED);
#else
  return atomic_add_u32(place, 0);
#endif
}

#endif
