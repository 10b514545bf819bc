// Reads a ledger's buckets in key order, a page at a time, stepping over damage. No lock is held between
// pages, so a slow reader never holds up the writer.
#pragma once

#include <vector>

#include "core/ledger/ledger_file.h"

namespace mersenne {

struct BucketPage {
  struct Keys {
    u64 first = 0;
    u64 last = 0;
  };

  std::vector<StoredBucket> buckets;  // sound, and ascending
  std::optional<Keys> damage;         // after the buckets: whatever was stored under these keys is lost
  std::optional<u64> next_key;        // where the next page starts, if there is one
};

BucketPage read_bucket_page(Database& database, u64 first_key, u64 last_key);

}  // namespace mersenne
