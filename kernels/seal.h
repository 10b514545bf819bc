// Seals bind a result to its question. The host seals what it sends, a kernel refuses to act on what has a
// broken seal, and it seals what it gives back. A stamp, new for each launch or upload, makes stale data
// show.
#ifndef MERSENNE_KERNELS_SEAL_H
#define MERSENNE_KERNELS_SEAL_H

#include "kernels/dialect.h"

#define SEAL_MULTIPLIER 0x9E3779B1U

// Takes one more word in. The multiplier is odd, so a change in any one word always changes the seal.
FUNCTION u32 seal_word(u32 seal, u32 word) { return seal * SEAL_MULTIPLIER + word; }

FUNCTION u32 seal_long(u32 seal, u64 value) {
  return seal_word(seal_word(seal, (u32)value), (u32)(value >> 32));
}

// For seals that are added up: without this, changes in two items could cancel. It is one to one.
FUNCTION u32 scrambled(u32 seal) {
  seal = (seal ^ seal >> 16) * SEAL_MULTIPLIER;
  return (seal ^ seal >> 15) * SEAL_MULTIPLIER;
}

// A word's term in a checksum. Its factor is odd, so any change of the word changes the sum.
// Within a block the factor only rises by 2, which keeps the host's sum quick.
#define CHECKSUM_BLOCK 256
FUNCTION u32 checksum_factor(u32 index) {
  return 2 * (scrambled(index / CHECKSUM_BLOCK) + index % CHECKSUM_BLOCK) + 1;
}
FUNCTION u32 checksum_term(u32 word, u32 index) { return (word + 1) * checksum_factor(index); }

// A table's entry below 2^23 carries nine check bits above it, which change with any one bit of it.
#define ENTRY_VALUE_BITS 23

FUNCTION u32 entry_value(u32 entry) { return entry & ((1U << ENTRY_VALUE_BITS) - 1); }

FUNCTION u32 sealed_entry(u32 value, u32 index) {
  return value | (seal_word(index + 1, value) * SEAL_MULTIPLIER >> ENTRY_VALUE_BITS << ENTRY_VALUE_BITS);
}

FUNCTION bool entry_is_whole(u32 entry, u32 index) {
  return entry == sealed_entry(entry_value(entry), index);
}

#endif
