// Between an integer modulo 2^bits - 1 and its balanced digits. Word j of N starts at bit ceil(bits * j / N).
#pragma once

#include <gmpxx.h>

#include <span>

#include "core/base/integers.h"
#include "kernels/squaring/layout.h"

namespace mersenne::gpu {

// For 0 <= value < 2^bits.
void split_into_words(const mpz_class& value, u64 bits, std::span<WordPair> words);

// Congruent to the words' value, and within 2^32 of [0, 2^bits). The digits need not be balanced.
mpz_class join_words(std::span<const WordPair> words, u64 bits);

}  // namespace mersenne::gpu
