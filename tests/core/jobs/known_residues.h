// Final residues that were computed independently, with plain big integers.
#pragma once

#include <array>

#include "core/base/integers.h"

namespace mersenne {

struct KnownResidues {
  u64 exponent;
  u64 lucas_lehmer;
  u64 prp;
};

inline constexpr std::array<KnownResidues, 13> kKnownResidues{{
    {11, 0x6C8, 0x3F5},
    {23, 0x5D32F7, 0x59CC25},
    {29, 0x1B57CB0B, 0x3E258D9},
    {37, 0x1B435853C0, 0x18303B50D9},
    {67, 0x677D24EE8AE3B2C2, 0x2E99406CF50FC7F1},
    {101, 0xD0DD748DD7817436, 0x80FE52B2FA229B28},
    {257, 0x7ADDC59710433AA8, 0xD6325673511A6C33},
    {1277, 0x5613A480590E78BA, 0x076D5C08E15214ED},
    {2699, 0x0A651C3F695DE632, 0x52500F9A3DD786FC},
    {8191, 0xC6E2B3249D960794, 0x9D20FEA11725C212},
    {9973, 0x18157DB4BC99E72A, 0x36EA61AE9EBCDE07},
    {11213, 0, 1},
    {23227, 0x81B3C251D0C08AD1, 0x4ED48462276C4CDE},
}};

constexpr KnownResidues known_residues_of(u64 exponent) {
  for (const KnownResidues& known : kKnownResidues) {
    if (known.exponent == exponent) return known;
  }
  return {};
}

}  // namespace mersenne
