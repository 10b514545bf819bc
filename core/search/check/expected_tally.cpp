#include "core/search/check/expected_tally.h"

#include <array>
#include <numeric>

namespace mersenne {
namespace {

// q = 2kp + 1 is 1 or 7 modulo 8 only if kp is 0 or 3 modulo 4. In each of these two cases, one residue of kp
// modulo the wheel makes every odd prime of the wheel divide q. So the k that any set of those primes strikes
// form one progression through that residue, whose stride is 4 times their product. Inclusion and exclusion
// over the sets, one term each, then counts the k that are left.
// The last quarter is the one case of kp = 11 modulo 12, with 12 in place of 4.
struct WheelTable {
  struct Term {
    u32 stride;
    bool added;
  };

  struct Classes {
    void leave_out(u32 prime) {
      for (size_t i = terms.size(); i-- > 0;) terms.push_back({terms[i].stride * prime, !terms[i].added});
    }

    std::vector<Term> terms;
    std::vector<u32> struck_by_all;
  };

  explicit WheelTable(u32 wheel) : size(wheel), inverses(wheel) {
    for (u32 value = 0; value < size; ++value) {
      if ((2 * value + 1) % (size / 4) == 0 && (value % 4 == 0 || value % 4 == 3)) {
        whole.struck_by_all.push_back(value);
      }
      if (value % 12 == 11 && (2 * value + 1) % (size / 12) == 0) last_quarter.struck_by_all.push_back(value);
      if (std::gcd(value, size) != 1) continue;
      u32 inverse = 1;  // the powers of a unit return to 1 within 60 steps
      while (inverse * value % size != 1) inverse = inverse * value % size;
      inverses[value] = inverse;
    }
    for (const u32 prime : {3, 5, 7, 11}) {
      if (size % prime != 0) continue;
      whole.leave_out(prime);
      if (prime != 3) last_quarter.leave_out(prime);
    }
  }

  u32 size;
  std::vector<u32> inverses;  // 0 where there is none
  Classes whole{{{4, true}}};
  Classes last_quarter{{{12, true}}};
};

const WheelTable* find_wheel_table(u32 wheel) {
  static const std::array tables{WheelTable(4), WheelTable(12), WheelTable(60), WheelTable(420),
                                 WheelTable(4620)};
  for (const WheelTable& table : tables) {
    if (table.size == wheel) return &table;
  }
  return nullptr;
}

}  // namespace

bool is_valid_wheel(u32 wheel, u64 exponent) {
  const WheelTable* table = find_wheel_table(wheel);
  return table != nullptr && table->inverses[exponent % wheel] != 0;
}

Tally expected_tally(const Span& span, const Piece& piece) {
  const WheelTable& wheel = *find_wheel_table(piece.wheel);
  const u32 inverse = wheel.inverses[span.exponent % wheel.size];
  const auto first_class = static_cast<u32>((span.k_first + piece.offset) % wheel.size);
  Tally added;
  Tally removed;
  const WheelTable::Classes& classes = span.last_quarter ? wheel.last_quarter : wheel.whole;
  for (const u32 product : classes.struck_by_all) {
    const u32 struck_lead = product * inverse + wheel.size - first_class;
    for (const WheelTable::Term& term : classes.terms) {
      const u32 lead = struck_lead % term.stride;
      if (lead >= piece.count) continue;
      const u64 count = (piece.count - lead - 1) / term.stride + 1;
      (term.added ? added : removed).add_segment(piece.offset + lead, term.stride, count);
    }
  }
  return {added.positions - removed.positions, added.offset_sum - removed.offset_sum, 0};
}

}  // namespace mersenne
