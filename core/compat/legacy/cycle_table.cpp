#include "core/compat/legacy/cycle_table.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <numeric>

#include "core/base/errors.h"
#include "core/system/durable_file.h"

namespace mersenne {
namespace {

constexpr u64 kFirstTableDivisor = 13;
constexpr size_t kEntryBytes = sizeof(DivisorCycle);
static_assert(kEntryBytes == 16 && std::endian::native == std::endian::little,
              "entries are copied as they lie");

// Indexed by d / 2, and 0 for each d that the table leaves out. The order modulo d is the least common
// multiple of the orders modulo the prime powers in d.
std::vector<u32> cycles_up_to(u64 limit, NumberEngine& engine) {
  std::vector<u32> cycles((limit + 1) / 2);
  for (u64 d = kFirstTableDivisor; d <= limit; d += 2) cycles[d / 2] = d % 3 && d % 5 && d % 7 && d % 11;

  std::vector<DivisorCycle> prime_powers = engine.find_cycles(kFirstTableDivisor, limit);
  std::vector<u64> higher_powers;
  for (const auto& [prime, cycle] : prime_powers) {
    for (u64 power = prime * prime; power <= limit; power *= prime) higher_powers.push_back(power);
  }
  const std::vector<u64> orders = engine.find_orders(higher_powers);
  for (size_t i = 0; i < orders.size(); ++i) prime_powers.push_back({higher_powers[i], orders[i]});

  for (const auto& [power, cycle] : prime_powers) {
    for (u64 d = power; d <= limit; d += 2 * power)
      cycles[d / 2] = std::lcm(cycles[d / 2], static_cast<u32>(cycle));
  }
  return cycles;
}

// Missing bytes are taken as zero.
DivisorCycle entry_at(std::string_view bytes, size_t offset) {
  u64 words[2] = {};
  std::memcpy(words, bytes.data() + offset, std::min(kEntryBytes, bytes.size() - offset));
  return {words[0], words[1]};
}

void append_entry(std::string& bytes, const DivisorCycle& entry) {
  bytes.append(reinterpret_cast<const char*>(&entry), kEntryBytes);
}

// No text passes, as its fourth byte would have to be zero.
bool could_be_entry(const DivisorCycle& entry) {
  return entry.divisor % 2 == 1 && entry.divisor < (u64{1} << 24) && entry.cycle < entry.divisor;
}

std::string read_table(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return {};
  char start[kEntryBytes];
  const size_t count = File::open_to_read(path).read_some(start);
  if (count > 0 && !could_be_entry(entry_at({start, count}, 0))) {
    throw UsageError(fmt::format(
        "{} is no cycle table; remove it, or name another file with --divisor-cycles", path.string()));
  }
  return read_file(path);
}

}  // namespace

CycleTableChange update_cycle_table(const std::filesystem::path& path, NumberEngine& engine, u64 limit) {
  const std::string old_bytes = read_table(path);
  const std::vector<u32> cycles = cycles_up_to(limit, engine);
  std::vector<bool> present(cycles.size());
  CycleTableChange change;
  std::string bytes;
  bytes.reserve(old_bytes.size());
  for (size_t offset = 0; offset + kEntryBytes <= old_bytes.size(); offset += kEntryBytes) {
    const DivisorCycle entry = entry_at(old_bytes, offset);
    const bool odd = entry.divisor % 2 == 1;
    const bool ours = odd && entry.divisor <= limit && cycles[entry.divisor / 2] != 0;
    // An entry outside of our range is never used, and is left to whoever wrote it.
    const bool keep = ours ? entry.cycle == cycles[entry.divisor / 2] : odd && entry.cycle < entry.divisor;
    ++(keep ? change.kept : change.wrong);
    if (keep) append_entry(bytes, entry);
    if (keep && ours) present[entry.divisor / 2] = true;
  }
  for (u64 index = 0; index < cycles.size(); ++index) {
    if (cycles[index] == 0 || present[index]) continue;
    append_entry(bytes, {2 * index + 1, cycles[index]});
    ++change.added;
  }
  if (bytes != old_bytes) write_file_atomically(path, bytes);
  return change;
}

}  // namespace mersenne
