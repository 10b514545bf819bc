// Climbs a ladder with the arithmetic that was included before this file, for several candidates at once:
// their steps interleave, which hides the latency of each.
#include "kernels/search/candidate.h"
#include "kernels/search/ladder.h"

#ifndef POWER_BATCH
#define POWER_BATCH 2
#endif

FUNCTION void step_batch(Residue* x, const Modulus* m, bool doubles) {
#ifdef SQUARE_TAKES_QUOTIENT
  // Left to itself, a compiler moves only the first candidate's common half above the branch, and the
  // candidates then run one after the other.
  Quotient quotients[POWER_BATCH];
  UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) quotients[n] = divide_square(x[n], m[n]);
#define SQUARE_OF(n, doubling) square(x[n], quotients[n], m[n], doubling)
#else
#define SQUARE_OF(n, doubling) square(x[n], m[n], doubling)
#endif
  if (doubles) {
    UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) x[n] = SQUARE_OF(n, true);
  } else {
    UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) x[n] = SQUARE_OF(n, false);
  }
#undef SQUARE_OF
#undef SQUARE_TAKES_QUOTIENT
}

FUNCTION void power_batch(Ladder ladder, const Candidate* candidates, u32* words) {
  Modulus m[POWER_BATCH];
  Residue x[POWER_BATCH];
  UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) {
    m[n] = make_modulus(candidates[n]);
    x[n] = first_residue(ladder.start, m[n]);
  }
  // Two steps a turn let registers swap roles with no copying.
  NO_UNROLL for (u32 turns = ladder.steps / 2; turns > 0; --turns, ladder.doublings <<= 2) {
    step_batch(x, m, (i32)(ladder.doublings >> 32) < 0);
    step_batch(x, m, (u32)(ladder.doublings >> 32) & 1U << 30);
  }
  if (ladder.steps % 2 != 0) step_batch(x, m, (i32)(ladder.doublings >> 32) < 0);
  UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) words[n] = residue_word(x[n], m[n]);
}
