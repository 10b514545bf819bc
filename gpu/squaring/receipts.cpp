#include "gpu/squaring/receipts.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "gpu/squaring/host_parts.h"

namespace mersenne::gpu {

Receipts::Receipts(const std::shared_ptr<Device>& device, const Program& program, Stream& stream)
    : device_(device),
      stream_(stream),
      checksum_kernel_(device, program, "checksum_words"),
      receipt_(device, 1),
      staged_(device, 1) {}

void Receipts::start() { stream_.write(receipt_, {&expected_, 1}); }

void Receipts::check() {
  stream_.download(staged_, receipt_);
  stream_.wait();
  if (staged_[0] != expected_) throw_broken_seal(*device_, "the squarings");
}

u32 Receipts::checksum_of_bytes(std::span<const std::byte> bytes) {
  std::atomic<u32> total = 0;
  in_host_parts(bytes.size() / sizeof(u32), [&](size_t begin, size_t end) {
    u32 sum = 0;
    for (size_t first = begin; first < end; first += CHECKSUM_BLOCK) {
      std::array<u32, CHECKSUM_BLOCK> words{};
      words.fill(~0U);  // which adds nothing
      std::memcpy(words.data(), &bytes[first * sizeof(u32)],
                  std::min<size_t>(end - first, CHECKSUM_BLOCK) * sizeof(u32));
      const u32 factor = checksum_factor(static_cast<u32>(first));
      for (u32 i = 0; i < CHECKSUM_BLOCK; ++i) sum += (words[i] + 1) * (factor + 2 * i);
    }
    total += sum;
  });
  return total;
}

// Enough groups to fill the device, and few enough that their atomic sums cost nothing.
LaunchShape Receipts::checksum_shape(u32 count) const {
  return {std::min(groups_for(count, CARRY_GROUP), 16 * std::max(device_->info().compute_units, 1U)),
          CARRY_GROUP};
}

}  // namespace mersenne::gpu
