#include "core/ledger/bucket_pages.h"

#include <algorithm>

#include "core/ledger/bucket.h"

namespace mersenne {
namespace {

constexpr std::size_t kBucketsPerPage = 512;

bool can_read_from(Database& database, u64 key) {
  try {
    Statement rows(database, kRowsFromKey);
    rows.bind(1, key);
    rows.step();
    return true;
  } catch (const DamagedDatabase&) {
    return false;
  }
}

// Gallops past a broken part of the tree, then bisects back to its edge.
std::optional<u64> next_readable_key(Database& database, u64 broken) {
  u64 readable = broken + 1;
  for (u64 stride = 1; !can_read_from(database, readable); stride *= 2) {
    if (readable > kLastBucketKey) return std::nullopt;
    broken = readable;
    readable += stride;
  }
  while (readable - broken > 1) {
    const u64 middle = broken + (readable - broken) / 2;
    (can_read_from(database, middle) ? readable : broken) = middle;
  }
  return readable;
}

}  // namespace

BucketPage read_bucket_page(Database& database, u64 first_key, u64 last_key) {
  BucketPage page;
  u64 next = first_key;
  bool damaged = false;
  try {
    Statement rows(database, kRowsFromKey);
    rows.bind(1, first_key);
    while (!page.next_key && rows.step()) {
      std::optional<StoredBucket> bucket = sound_bucket_in(rows);
      if (!bucket || bucket->key < next) {
        damaged = true;
      } else if (damaged || bucket->key > last_key || page.buckets.size() == kBucketsPerPage) {
        page.next_key = std::max(bucket->key, first_key + 1);  // always forward, whatever the tree does
      } else {
        next = bucket->key + 1;
        page.buckets.push_back(std::move(*bucket));
      }
    }
  } catch (const DamagedDatabase&) {
    damaged = true;
    page.next_key = next_readable_key(database, next);
  }
  if (page.next_key > last_key) page.next_key.reset();
  if (damaged && next <= last_key)
    page.damage = {next, std::max(next, page.next_key.value_or(last_key + 1) - 1)};
  return page;
}

}  // namespace mersenne
