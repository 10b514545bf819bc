#include "core/search/cpu/piece_search.h"

#include <algorithm>
#include <numeric>

namespace mersenne::cpu {
namespace {

constexpr u32 kClassModulus = 2 * kWheels.back();
static_assert(u64{kWheels.back()} * (kSegmentBits + 64) <= ~u32{0}, "a segment's offsets must fit 32 bits");

// For each q modulo kClassModulus: the smallest wheel that leaves its class out.
const std::array<u16, kClassModulus>& excluding_wheels() {
  static const auto table = [] {
    std::array<u16, kClassModulus> wheels{};
    for (u32 q = 1; q < kClassModulus; q += 2) {
      const auto wheel = std::ranges::find_if(
          kWheels, [q](u32 size) { return q % 8 == 3 || q % 8 == 5 || std::gcd(q, size) != 1; });
      wheels[q] = wheel == kWheels.end() ? kClassModulus : *wheel;
    }
    return wheels;
  }();
  return table;
}

}  // namespace

void PieceSearch::run(const Job& job, SearchResult& result) {
  job_ = job, result_ = &result, piece_ = result.pieces[job.piece];
  const u64 exponent = job.span->exponent;
  const u128 first_k = job.span->k_first.low128() + piece_.offset;
  first_q_ = first_k * (2 * exponent) + 1;
  origin_ = 0, survivor_count_ = 0;

  list_classes(first_k);
  if (job.sample_seed)
    result.sample = SieveSample{job.piece, piece_.offset, 0, 0};  // stands if no class has a k
  if (classes_.empty()) return;
  sieve_.choose_primes(exponent, piece_.wheel, piece_.sieve_limit);
  job.sieve->start_piece(sieve_, exponent, first_k, piece_.wheel);
  for (u32 index = 0; index < classes_.size(); ++index) {
    const bool sampled = job.sample_seed && *job.sample_seed % classes_.size() == index;
    search_class(classes_[index], sampled ? std::optional(*job.sample_seed / classes_.size()) : std::nullopt);
  }
  power_survivors(survivor_count_);
}

void PieceSearch::list_classes(u128 first_k) {
  const auto& excluding = excluding_wheels();
  const u32 step = 2 * job_.span->exponent % kClassModulus;
  u32 q = (static_cast<u32>(first_k % kClassModulus) * step + 1) % kClassModulus;
  classes_.clear();
  for (u32 offset = 0; offset < std::min<u64>(piece_.wheel, piece_.count); ++offset) {
    if (excluding[q] > piece_.wheel && (!job_.span->last_quarter || q % 24 == 23)) classes_.push_back(offset);
    q = (q + step) % kClassModulus;
  }
}

void PieceSearch::search_class(u32 first_offset, std::optional<u64> sample_seed) {
  const u32 wheel = piece_.wheel;
  const u64 positions = (piece_.count - first_offset - 1) / wheel + 1;
  // Equal segments of whole words: a short last one would cost every prime a visit for little.
  const u64 segments = (positions - 1) / kSegmentBits + 1;
  const u64 full_size = ((positions - 1) / segments / 64 + 1) * 64;
  const u64 sampled_position = sample_seed ? *sample_seed % positions : positions;

  job_.sieve->start_class(sieve_, first_offset);
  for (u64 done = 0; done < positions; done += full_size) {
    const u32 size = std::min(full_size, positions - done);
    job_.sieve->sieve_segment(sieve_, size, done + size == positions);
    const u32 survivors = queue_survivors(done * wheel, first_offset, size);
    const u64 span_offset = piece_.offset + done * wheel + first_offset;
    result_->tally.add_segment(span_offset, wheel, size);
    if (sampled_position - done < size)
      result_->sample = SieveSample{job_.piece, span_offset, size, survivors};
  }
}

u32 PieceSearch::queue_survivors(u64 origin, u32 first_offset, u32 size) {
  if (origin != origin_) power_survivors(survivor_count_);
  origin_ = origin;
  const std::span<const u64> struck(sieve_.struck.data(), (size + 63) / 64);
  u32 total = 0;
  for (u32 word = 0; word < struck.size(); word += kListedWords) {
    const auto words = struck.subspan(word, std::min<size_t>(kListedWords, struck.size() - word));
    const u32 listed = job_.sieve->list_survivors(words, first_offset + 64 * word * piece_.wheel,
                                                  piece_.wheel, &survivors_[survivor_count_]);
    total += listed, survivor_count_ += listed;
    if (survivor_count_ >= kBatchSize) power_survivors(survivor_count_ / kBatchSize * kBatchSize);
  }
  return total;
}

void PieceSearch::power_survivors(u32 count) {
  const u64 exponent = job_.span->exponent;
  const CandidateBatch batch{
      exponent, first_q_ + u128{origin_} * (2 * exponent), {survivors_.data(), count}, job_.match_mask};
  for (const BatchMatch& match : std::span(matches_.data(), job_.kernel->power(batch, matches_.data()))) {
    result_->matches.push_back(
        {job_.piece, match.residue_word, piece_.offset + origin_ + survivors_[match.index]});
  }
  result_->tally.tested += count;
  survivor_count_ -= count;
  std::copy_n(&survivors_[count], survivor_count_, survivors_.begin());
}

}  // namespace mersenne::cpu
