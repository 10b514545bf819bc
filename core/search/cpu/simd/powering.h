// Takes a batch up the ladder. All candidates share the exponent, so a whole chunk of them takes each step
// together: the branch on the exponent's bit is rare, and the processor overlaps one group with the next.
//
// An Arithmetic holds one group's moduli and residues. It has:
//   kSpec, kCyclesPerVector          its range, and the measured cost of squaring one vector
//   ladder(exponent, q_bits)         the steps to take, where every q has at least q_bits bits
//   start(q, power)                  sets x = 2^power
//   square<kDouble>()                sets x = x^2, or twice that
//   residue_word()                   see ResidueForm; only the low 32 bits count

namespace mersenne::cpu::HWY_NAMESPACE {

// q = high * 2^32 + low
struct Candidates {
  Words high;
  Words low;

  // Bits first to first + count - 1 of q, for count < 64.
  HWY_INLINE Words bits(int first, int count) const {
    const Words shifted = first >= 32 ? high >> (first - 32) : high << (32 - first) | low >> first;
    return shifted & Words::all((u64{1} << count) - 1);
  }
};

HWY_INLINE Candidates candidates_at(const CandidateBatch& batch, size_t first) {
  const Words offsets = load_words(batch.offsets.data() + first);
  const u64 step = 2 * batch.exponent;
  const Words low = mul32(offsets, Words::all(step)) + Words::all(static_cast<u32>(batch.first_q));
  Words high = mul32(offsets, Words::all(step >> 32)) + Words::all(static_cast<u64>(batch.first_q >> 32));
  if (batch.high_offsets != nullptr)
    high = high + (mul32(load_words(batch.high_offsets + first), Words::all(batch.exponent)) << 1);
  return {high + (low >> 32), low & Words::all(0xffffffff)};
}

template <class Arithmetic>
u32 power(const CandidateBatch& batch, BatchMatch* matches) {
  constexpr u32 kChunkGroups = 8;  // at most 18 KiB, which stays in the first-level cache
  constexpr bool kLastStepDoubles = Arithmetic::kSpec.form == ResidueForm::InversePower;
  Arithmetic groups[kChunkGroups];
  const Ladder ladder = Arithmetic::ladder(batch.exponent, UInt256(batch.first_q).bit_width());
  u32 match_count = 0;
  for (std::span<const u32> left = batch.offsets; !left.empty();) {
    const u32 size = std::min<size_t>(left.size(), kChunkGroups * kGroupSize);
    const auto done = static_cast<u32>(batch.offsets.size() - left.size());
    const u32 group_count = (size + kGroupSize - 1) / kGroupSize;
    for (u32 g = 0; g < group_count; ++g) {
      groups[g].start(candidates_at(batch, done + g * kGroupSize), ladder.start);
    }
    for (u32 step = 0; step <= ladder.steps; ++step) {
      if (step < ladder.steps ? ladder.doublings << step >> 63 : kLastStepDoubles) {
        for (u32 g = 0; g < group_count; ++g) groups[g].template square<true>();
      } else {
        for (u32 g = 0; g < group_count; ++g) groups[g].template square<false>();
      }
    }
    for (u32 g = 0; g < group_count; ++g) {
      const Words words = groups[g].residue_word();
      if (HWY_LIKELY(!any_zero(words & Words::all(batch.match_mask)))) continue;
      u64 word[kGroupSize];
      store(words, word);
      // Lanes past the end of the batch hold whatever lay there.
      for (u32 lane = 0, at = g * kGroupSize; lane < kGroupSize && at < size; ++lane, ++at) {
        if ((word[lane] & batch.match_mask) == 0)
          matches[match_count++] = {done + at, static_cast<u32>(word[lane])};
      }
    }
    left = left.subspan(size);
  }
  return match_count;
}

}  // namespace mersenne::cpu::HWY_NAMESPACE
