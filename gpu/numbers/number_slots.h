// What one thread needs to run the number kernels. Each answer has a seal, and a broken one is a
// WrongResult.
#pragma once

#include <span>
#include <vector>

#include "core/math/prime_segment.h"
#include "gpu/runtime/kernel.h"
#include "kernels/numbers/layout.h"

namespace mersenne::gpu {

// Runs a kernel that gives one answer for each number.
class BatchSlot {
 public:
  static constexpr size_t kCapacity = size_t{1} << 16;

  BatchSlot(const std::shared_ptr<Device>& device, std::string_view entry);

  // The answers last until the next call.
  std::span<const u64> run(std::span<const u64> numbers);

 private:
  std::shared_ptr<Device> device_;
  Kernel kernel_;
  Staging<u64> staged_;
  Staging<NumberAnswer> staged_answers_;
  Buffer<u64> numbers_;
  Buffer<NumberAnswer> answers_;
  Stream stream_;
};

class CycleSlot {
 public:
  static constexpr u64 kLongestSegment = u64{1} << 21;

  explicit CycleSlot(const std::shared_ptr<Device>& device);

  // The cycle of each of the segment's primes, until the next call.
  std::span<const u64> run(const PrimeSegment& segment);

 private:
  // By the Brun-Titchmarsh theorem, y numbers in a row hold at most 2y / ln y primes.
  static constexpr size_t kMostPrimes = kLongestSegment / 7;
  static constexpr size_t kMostWords = kLongestSegment / 64;

  void list_factors(const PrimeSegment& segment);

  std::shared_ptr<Device> device_;
  Kernel list_factors_;
  Kernel find_cycles_;
  Staging<u64> staged_;
  Staging<NumberAnswer> staged_answers_;
  Staging<PrimeWord> staged_words_;
  Staging<u32> zeros_;
  Buffer<u32> sieve_primes_;
  Buffer<PrimeWord> words_;
  Buffer<u64> primes_;
  Buffer<u32> counts_;
  Buffer<u32> factors_;
  Buffer<NumberAnswer> cycles_;
  Stream stream_;
};

}  // namespace mersenne::gpu
