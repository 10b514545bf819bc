#include "gpu/numbers/number_slots.h"

#include <algorithm>
#include <bit>

#include "gpu/programs/programs.h"

namespace mersenne::gpu {
namespace {

// Small groups, as threads finish at very different times.
LaunchShape one_thread_each(const Kernel& kernel, u64 items) {
  const u32 group_size = std::min(64U, kernel.largest_group());
  return {.groups = groups_for(items, group_size), .group_size = group_size};
}

template <class T>
PinnedSpan<T> stage(const Staging<T>& staging, std::span<const T> values) {
  const PinnedSpan<T> part = staging.first(values.size());
  std::ranges::copy(values, part.begin());
  return part;
}

}  // namespace

BatchSlot::BatchSlot(const std::shared_ptr<Device>& device, std::string_view entry)
    : kernel_(device, embedded_program("numbers"), entry),
      staged_(device, kCapacity),
      numbers_(device, kCapacity),
      answers_(device, kCapacity),
      stream_(device) {}

std::span<const u64> BatchSlot::run(std::span<const u64> numbers) {
  const auto count = static_cast<u32>(numbers.size());
  const PinnedSpan<u64> staged = stage(staged_, numbers);
  stream_.upload(numbers_.first(count), staged);
  stream_.zero(answers_.first(count));
  kernel_(stream_, one_thread_each(kernel_, count), numbers_.first(count), answers_.first(count), count);
  stream_.download(staged, answers_.first(count));
  stream_.wait();
  return staged;
}

CycleSlot::CycleSlot(const std::shared_ptr<Device>& device)
    : list_factors_(device, embedded_program("numbers"), "list_factors"),
      find_cycles_(device, embedded_program("numbers"), "find_cycles"),
      staged_(device, kMostPrimes),
      staged_words_(device, kMostWords),
      zeros_(device, kMostPrimes),
      sieve_primes_(device, all_cycle_sieve_primes().size()),
      words_(device, kMostWords),
      primes_(device, kMostPrimes),
      counts_(device, kMostPrimes),
      factors_(device, kMostPrimes * kMostListedFactors),
      cycles_(device, kMostPrimes),
      stream_(device) {
  stream_.write(sieve_primes_, all_cycle_sieve_primes());
}

// A small prime has far more multiples than a large one, so the primes go in bands, each with as many
// threads to a prime as keeps every thread's walk short.
void CycleSlot::list_factors(const PrimeSegment& segment) {
  constexpr u32 kBandRatio = 16;
  constexpr u32 kLongestWalk = 64;
  const CycleSegment& layout = segment.layout;
  const std::span<const u32> sieve_primes = segment.sieve_primes();
  for (u32 first = 0, end = 0; first < sieve_primes.size(); first = end) {
    end = std::ranges::lower_bound(sieve_primes, sieve_primes[first] * kBandRatio) - sieve_primes.begin();
    const u32 lane_bits = std::bit_width(layout.positions / (sieve_primes[first] * kLongestWalk));
    list_factors_(stream_, one_thread_each(list_factors_, (end - first) << lane_bits), layout,
                  words_.first(segment.words.size()), sieve_primes_.first(end), first, end, lane_bits,
                  counts_.first(layout.prime_count), factors_.first(layout.prime_count * kMostListedFactors));
  }
}

std::span<const u64> CycleSlot::run(const PrimeSegment& segment) {
  const u32 count = segment.layout.prime_count;
  const PinnedSpan<u64> staged = stage<u64>(staged_, segment.primes);
  stream_.upload(primes_.first(count), staged);
  stream_.upload(words_.first(segment.words.size()), stage<PrimeWord>(staged_words_, segment.words));
  stream_.upload(counts_.first(count), zeros_.first(count));  // Oclgrind takes a fill for uninitialised
  stream_.zero(cycles_.first(count));
  list_factors(segment);
  find_cycles_(stream_, one_thread_each(find_cycles_, count), primes_.first(count), counts_.first(count),
               factors_.first(count * kMostListedFactors), cycles_.first(count), count);
  stream_.download(staged, cycles_.first(count));
  stream_.wait();
  return staged;
}

}  // namespace mersenne::gpu
