// A bounded write-back cache of encoded buckets. Its locks are striped by key, so threads that work on
// different exponents do not meet, and none waits for the disk unless it needs a bucket from there.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "core/ledger/bucket.h"
#include "core/ledger/bucket_store.h"

namespace mersenne {

// Thread-safe.
class BucketCache {
 public:
  using Bytes = std::shared_ptr<const std::string>;

  BucketCache(BucketStore& store, std::size_t most_bytes);

  // Never null, and never changed afterwards.
  Bytes read(u64 key);
  void edit(u64 key, const std::function<void(BucketEditor&)>& change);

  // Makes every edit so far durable. Throws Fault, and so does every later call of anything.
  void save();

 private:
  struct Slot {
    Bytes bytes;
    bool dirty = false;
  };
  struct alignas(64) Stripe {
    std::mutex mutex;
    std::unordered_map<u64, Slot> slots;
    std::vector<u64> dirty_keys;
  };

  Stripe& stripe_of(u64 key);
  bool may_be_stored(u64 key) const { return lowest_stored_ <= key && key <= highest_stored_; }
  Slot& load(Stripe& stripe, u64 key);
  void throw_if_failed() const;
  bool is_overfull() const;
  void make_room();
  void save_dirty();
  void drop_clean();

  BucketStore& store_;
  const std::size_t most_bytes_;
  const Bytes no_bytes_ = std::make_shared<const std::string>();
  std::array<Stripe, 64> stripes_;
  std::atomic<std::size_t> held_bytes_ = 0;
  std::atomic<std::size_t> dirty_count_ = 0;
  // A bucket that is not in the cache can be in the file only between these. So a fresh run never reads.
  std::atomic<u64> lowest_stored_;
  std::atomic<u64> highest_stored_;
  std::mutex save_mutex_;
  std::atomic<bool> failed_ = false;
  std::string failure_;  // written once, before failed_
};

}  // namespace mersenne
