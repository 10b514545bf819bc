#include "core/ledger/bucket_cache.h"

#include <algorithm>
#include <utility>

namespace mersenne {
namespace {

// What a slot costs beside its bytes: the map's node, the shared string, and their heap headers.
constexpr std::size_t kSlotOverhead = 144;
// Keeps a save short, so that a stop is prompt and a crash loses little, however sparse the exponents are.
constexpr std::size_t kMostDirtyBuckets = std::size_t{1} << 17;

}  // namespace

BucketCache::BucketCache(BucketStore& store, std::size_t most_bytes)
    : store_(store), most_bytes_(most_bytes) {
  const BucketStore::Keys keys = store.stored_keys();
  lowest_stored_ = keys.lowest;
  highest_stored_ = keys.highest;
}

BucketCache::Stripe& BucketCache::stripe_of(u64 key) {
  return stripes_[(key * 0x9E3779B97F4A7C15 >> 32) % stripes_.size()];  // spreads keys of any stride
}

BucketCache::Slot& BucketCache::load(Stripe& stripe, u64 key) {
  if (const auto found = stripe.slots.find(key); found != stripe.slots.end()) return found->second;
  Bytes bytes = may_be_stored(key) ? store_.read(key) : nullptr;
  if (!bytes) bytes = no_bytes_;
  held_bytes_ += kSlotOverhead + bytes->size();
  return stripe.slots.emplace(key, Slot{std::move(bytes)}).first->second;
}

BucketCache::Bytes BucketCache::read(u64 key) {
  make_room();
  Stripe& stripe = stripe_of(key);
  const std::lock_guard lock(stripe.mutex);
  return may_be_stored(key) || stripe.slots.contains(key) ? load(stripe, key).bytes : no_bytes_;
}

void BucketCache::edit(u64 key, const std::function<void(BucketEditor&)>& change) {
  make_room();
  Stripe& stripe = stripe_of(key);
  const std::lock_guard lock(stripe.mutex);
  Slot& slot = load(stripe, key);
  BucketEditor editor(key, *slot.bytes);
  change(editor);
  const std::string_view bytes = editor.finish();
  if (bytes == *slot.bytes) return;
  held_bytes_ += bytes.size() - slot.bytes->size();
  slot.bytes = std::make_shared<const std::string>(bytes);
  if (!std::exchange(slot.dirty, true)) {
    stripe.dirty_keys.push_back(key);
    ++dirty_count_;
  }
}

void BucketCache::throw_if_failed() const {
  if (failed_) throw Fault(failure_);
}

bool BucketCache::is_overfull() const {
  return held_bytes_ > most_bytes_ || dirty_count_ > kMostDirtyBuckets;
}

// A caller that outruns the disk waits for it here.
void BucketCache::make_room() {
  throw_if_failed();
  if (!is_overfull()) return;
  const std::lock_guard lock(save_mutex_);
  if (is_overfull()) save_dirty();
  if (held_bytes_ > most_bytes_) drop_clean();
}

void BucketCache::save() {
  const std::lock_guard lock(save_mutex_);
  save_dirty();
}

void BucketCache::save_dirty() {
  throw_if_failed();
  std::vector<StoredBucket> buckets;
  for (Stripe& stripe : stripes_) {
    const std::lock_guard lock(stripe.mutex);
    for (const u64 key : stripe.dirty_keys) {
      Slot& slot = stripe.slots.at(key);
      slot.dirty = false;
      buckets.push_back({key, slot.bytes});
    }
    dirty_count_ -= stripe.dirty_keys.size();
    stripe.dirty_keys.clear();
  }
  if (buckets.empty()) return;
  std::sort(buckets.begin(), buckets.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
  try {
    store_.write(buckets);
  } catch (const std::exception& error) {
    failure_ =
        std::string(error.what()) + "; what was saved before is intact, and the same command resumes from it";
    failed_ = true;
    throw_if_failed();
  }
}

// Scans seldom come back to an exponent, so nothing finer than dropping all would pay.
void BucketCache::drop_clean() {
  for (Stripe& stripe : stripes_) {
    const std::lock_guard lock(stripe.mutex);
    std::erase_if(stripe.slots, [&](const auto& item) {
      const auto& [key, slot] = item;
      if (slot.dirty) return false;
      if (!slot.bytes->empty()) {
        lowest_stored_ = std::min<u64>(lowest_stored_, key);
        highest_stored_ = std::max<u64>(highest_stored_, key);
      }
      held_bytes_ -= kSlotOverhead + slot.bytes->size();
      return true;
    });
  }
}

}  // namespace mersenne
