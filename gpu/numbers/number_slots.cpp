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

NumberLaunch new_launch(size_t count) {
  NumberLaunch launch{static_cast<u32>(count), new_stamp()};
  launch.seal = seal_of_number_launch(launch);
  return launch;
}

// Puts each answer in the place of its number.
void unseal(std::span<u64> numbers, std::span<const NumberAnswer> answers, u32 stamp, const Device& device) {
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (answers[i].seal != sealed_answer(numbers[i], answers[i].value, stamp).seal)
      throw_broken_seal(device, "a number kernel's answer");
    numbers[i] = answers[i].value;
  }
}

}  // namespace

BatchSlot::BatchSlot(const std::shared_ptr<Device>& device, std::string_view entry)
    : device_(device),
      kernel_(device, embedded_program("numbers"), entry),
      staged_(device, kCapacity),
      staged_answers_(device, kCapacity),
      numbers_(device, kCapacity),
      answers_(device, kCapacity),
      stream_(device) {}

std::span<const u64> BatchSlot::run(std::span<const u64> numbers) {
  const auto count = static_cast<u32>(numbers.size());
  const PinnedSpan<u64> staged = stage(staged_, numbers);
  stream_.upload(numbers_.first(count), staged);
  const NumberLaunch launch = new_launch(count);
  kernel_(stream_, one_thread_each(kernel_, count), launch, numbers_.first(count), answers_.first(count));
  stream_.download(staged_answers_.first(count), answers_.first(count));
  stream_.wait();
  unseal(staged, staged_answers_, launch.stamp, *device_);
  return {staged.data(), staged.size()};
}

CycleSlot::CycleSlot(const std::shared_ptr<Device>& device)
    : device_(device),
      list_factors_(device, embedded_program("numbers"), "list_factors"),
      find_cycles_(device, embedded_program("numbers"), "find_cycles"),
      staged_(device, kMostPrimes),
      staged_answers_(device, kMostPrimes),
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
    FactorListing listing{layout, first, end, lane_bits};
    listing.seal = seal_of_listing(listing);
    list_factors_(stream_, one_thread_each(list_factors_, (end - first) << lane_bits), listing,
                  words_.first(segment.words.size()), sieve_primes_.first(end),
                  counts_.first(layout.prime_count), factors_.first(layout.prime_count * kMostListedFactors));
  }
}

std::span<const u64> CycleSlot::run(const PrimeSegment& segment) {
  const u32 count = segment.layout.prime_count;
  const PinnedSpan<u64> staged = stage<u64>(staged_, segment.primes);
  stream_.upload(primes_.first(count), staged);
  stream_.upload(words_.first(segment.words.size()), stage<PrimeWord>(staged_words_, segment.words));
  stream_.upload(counts_.first(count), zeros_.first(count));  // Oclgrind takes a fill for uninitialised
  list_factors(segment);
  const NumberLaunch launch = new_launch(count);
  find_cycles_(stream_, one_thread_each(find_cycles_, count), launch, primes_.first(count),
               counts_.first(count), factors_.first(count * kMostListedFactors), cycles_.first(count));
  stream_.download(staged_answers_.first(count), cycles_.first(count));
  stream_.wait();
  unseal(staged, staged_answers_, launch.stamp, *device_);
  return {staged.data(), staged.size()};
}

}  // namespace mersenne::gpu
