// The exact check of a weighted transform, in the manner of casting out nines.
//
// Word n of N has the weight 2^(f / N), for f = -np mod N. Modulo the prime R below, 2 has the prime order
// s = (R - 1) / 2, so t = 2^(1 / N mod s) is an N-th root of 2 for every length. With t^f in place of each
// weight, the transform's algebra holds modulo R, where nothing is rounded. For words x, define
//
//   W(x) = sum of x_n t^f           (each word times its weight)
//   V(x) = sum of x_n t^(f + np)    (each word times its place value)
//
// If z is the product of x and y before its carries, then W(z) = W(x) W(y). The carries keep V, but for a
// multiple of 2^p - 1. And as a word's base times its weight is t^p times the next word's weight, carrying
// c_n into each word n adds (1 - t^p) W(c) to W. So the carries alone tell what W a result must have.
//
// The sums are linear, so they follow sums, differences and small multipliers too. An error in one word is
// seen unless R divides it, and any other escapes about once in R. A prime such as 2^29 - 1 would not do:
// there t has so few powers that small errors cancel.
#pragma once

#include "core/base/integers.h"

namespace mersenne {

inline constexpr u32 kCheckPrime = 536869559;  // R, which is 2^29 - 1353

constexpr u32 check_product(u32 a, u32 b) { return static_cast<u32>(u64{a} * b % kCheckPrime); }

constexpr u32 check_residue(i64 number) {
  const i64 rest = number % i64{kCheckPrime};
  return static_cast<u32>(rest < 0 ? rest + kCheckPrime : rest);
}

u32 check_power(u32 base, u64 exponent);

// t, for a transform of so many words.
u32 check_root(u32 words);

// A squarer on the CPU predicts a result's sum from step to step, and compares it after at most so many
// products. Each product has a chance of 1 in R to give a wrong number the right one's sum.
inline constexpr u64 kProductsBetweenComparisons = 32;

}  // namespace mersenne
