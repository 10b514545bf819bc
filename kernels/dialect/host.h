// The dialect in host C++, for sharing arithmetic and argument layouts with the host, and for linting.
// What only a device can do is declared and never defined.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using i32 = std::int32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
using std::fabs;
using std::fma;
using std::fmax;
using std::fmin;
using std::max;
using std::min;
using std::rint;
using std::sqrt;

// An entry point. The bounds let a compiler budget registers.
#define KERNEL(max_group_size, min_groups_per_unit) inline void
// Likewise, for groups of just that size. Only then does OpenCL budget them.
#define KERNEL_OF_SIZE(group_size, min_groups_per_unit) inline void
#define FUNCTION inline
#define GROUP_FUNCTION inline  // one with a barrier, that is called in several places
#define GLOBAL                 // the address space of a pointer: device memory
#define LOCAL                  // the address space of a pointer: the memory that a group shares
#define RESTRICT __restrict__
#define UNROLL
// For a count that is known only after inlining. Clang would unroll such a loop in part before that, and no
// further.
#define UNROLL_FULLY
#define NO_UNROLL
#define LOCAL_ARRAY(type, name, size) type name[size]
// Local memory sized at launch takes both: the first after the last parameter, the second in the body.
#define DYNAMIC_LOCAL_PARAMETER(type, name) , type* name  // NOLINT(bugprone-macro-parentheses)
#define DYNAMIC_LOCAL_DECLARATION(type, name)

u32 local_id();
u32 group_id();
u32 group_count();
u32 group_size();
u32 global_id();
void group_barrier();                         // orders local memory only
u32 atomic_add_u32(u32* address, u32 value);  // all three give the old value
u32 atomic_or_u32(u32* address, u32 value);
u32 atomic_exchange_u32(u32* address, u32 value);

inline u32 mul_hi_u32(u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); }
inline u64 mul_hi_u64(u64 a, u64 b) { return static_cast<u64>(static_cast<unsigned __int128>(a) * b >> 64); }
inline u32 count_ones_u32(u32 x) { return std::popcount(x); }
inline u32 leading_zeros_u32(u32 x) { return std::countl_zero(x); }
inline u32 leading_zeros_u64(u64 x) { return std::countl_zero(x); }

// The two halves of a double's bit pattern.
inline u32 low_word(double x) { return static_cast<u32>(std::bit_cast<u64>(x)); }
inline u32 high_word(double x) { return static_cast<u32>(std::bit_cast<u64>(x) >> 32); }
inline u32 float_bits(float x) { return std::bit_cast<u32>(x); }
inline double double_from_words(u32 high, u32 low) { return std::bit_cast<double>(u64{high} << 32 | low); }
