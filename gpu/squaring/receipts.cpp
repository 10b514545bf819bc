#include "gpu/squaring/receipts.h"

#include <algorithm>
#include <cstring>

#include "gpu/programs/programs.h"

namespace mersenne::gpu {

Receipts::Receipts(const std::shared_ptr<Device>& device, Stream& stream)
    : device_(device),
      stream_(stream),
      checksum_kernel_(device, embedded_program("squaring"), "checksum_words"),
      receipt_(device, 1),
      staged_(device, 1) {}

void Receipts::start() { stream_.write(receipt_, {&expected_, 1}); }

void Receipts::check() {
  stream_.download(staged_, receipt_);
  stream_.wait();
  if (staged_[0] != expected_) throw_broken_seal(*device_, "the squarings");
}

u32 Receipts::checksum_of_bytes(std::span<const std::byte> bytes) {
  u32 sum = 0;
  for (u32 index = 0; index < bytes.size() / sizeof(u32); ++index) {
    u32 word = 0;
    std::memcpy(&word, &bytes[size_t{index} * sizeof(u32)], sizeof(u32));
    sum += checksum_term(word, index);
  }
  return sum;
}

// Enough groups to fill the device, and few enough that their atomic sums cost nothing.
LaunchShape Receipts::checksum_shape(u32 count) const {
  return {std::min(groups_for(count, CARRY_GROUP), 16 * std::max(device_->info().compute_units, 1U)),
          CARRY_GROUP};
}

}  // namespace mersenne::gpu
