// An engine that breaks in one of the ways that devices do. Each fault hides or invents factors, and keeps
// the rest of its evidence as a broken device would, so a run that lets one through gives wrong output.
#pragma once

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/base/errors.h"
#include "core/search/check/gmp_engine.h"
#include "core/search/check/segments.h"

namespace mersenne {

enum class EngineFault {
  FlippedResidueBits,
  SegmentNeverRun,
  SieveStrikesTooMuch,
  InventedHits,
  DeviceError,
  SmallHitQueue,
};

class FaultyEngine : public GmpEngine {
 public:
  // With `late` it passes its known answers and breaks after them, like a card that has warmed up.
  FaultyEngine(EngineFault fault, bool late) : fault_(fault), late_(late) {}

  std::string name() const override { return "faulty"; }
  unsigned spoiled_units() const { return spoiled_units_; }

  SearchResult search(const WorkUnit& unit) override {
    SearchResult result = GmpEngine::search(unit);
    if (late_ && unit.kernel != nullptr) return result;
    if (spoil(unit, result)) ++spoiled_units_;
    return result;
  }

 private:
  bool spoil(const WorkUnit& unit, SearchResult& result) {
    switch (fault_) {
      case EngineFault::FlippedResidueBits:
        for (Match& match : result.matches) match.residue_word ^= 1U << 31;
        return !result.matches.empty();
      case EngineFault::SegmentNeverRun:
        return skip_a_segment(unit, result);
      case EngineFault::SieveStrikesTooMuch:
        return strike_too_much(result);
      case EngineFault::InventedHits:
        result.matches.push_back({0, 0, result.pieces[0].count / 2});
        return true;
      case EngineFault::DeviceError:
        ++spoiled_units_;
        throw Fault("an illegal memory access was encountered");
      case EngineFault::SmallHitQueue:
        break;
    }
    constexpr size_t kQueueSize = 40;
    result.overflowed = result.matches.size() > kQueueSize;
    result.matches.resize(std::min(result.matches.size(), kQueueSize));
    return result.overflowed;
  }

  // The first segment of the first piece that has one.
  static bool skip_a_segment(const WorkUnit& unit, SearchResult& result) {
    bool skipped = false;
    for (u32 index = 0; index < result.pieces.size() && !skipped; ++index) {
      const Piece& piece = result.pieces[index];
      for_each_sieved_segment(unit.spans[piece.span], piece, [&](u64 first, const std::vector<u8>& survives) {
        if (std::exchange(skipped, true)) return;
        Tally lost;
        lost.add_segment(first, piece.wheel, survives.size());
        result.tally.positions -= lost.positions;
        result.tally.offset_sum -= lost.offset_sum;
        result.tally.tested -= std::count(survives.begin(), survives.end(), 1);
        std::erase_if(result.matches, [&](const Match& match) {
          return match.piece == index && match.offset % piece.wheel == first % piece.wheel;
        });
      });
    }
    return skipped;
  }

  // One survivor in seven goes, as if 7 had a second root.
  static bool strike_too_much(SearchResult& result) {
    const auto thin = [](auto& count) { count -= (count + 6) / 7; };
    std::erase_if(result.matches, [](const Match& match) { return match.offset % 7 == 3; });
    thin(result.tally.tested);
    if (result.sample) thin(result.sample->survivors);
    return true;
  }

  EngineFault fault_;
  bool late_;
  std::atomic<unsigned> spoiled_units_ = 0;
};

}  // namespace mersenne
