#include "core/ledger/bucket.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/base/errors.h"

namespace mersenne {
namespace {

// Positions in these tables are stored. A new method needs a kind of record of its own.
constexpr std::array kStoredMethods{TestMethod::LucasLehmer, TestMethod::Prp};
constexpr std::array kStoredStatuses{TestStatus::Prime, TestStatus::ProbablePrime, TestStatus::Composite};

// The kinds of record that follow those of the two methods.
constexpr u64 kStripRecord = 2;
constexpr u64 kLastQuarterRecord = 3;

constexpr UInt256 kZero;
constexpr u64 kBucketWidth = u64{1} << kBucketBits;
constexpr unsigned kMostKBits = kCandidateBits - 2;  // as 2kp < 2^256

void require_format(bool holds) {
  if (!holds) throw Fault("malformed ledger entry");
}

// Writing goes through a bare pointer, into room that was made for the longest outcome.
constexpr std::size_t kLongestNumber = 10;
constexpr std::size_t kLongestK = 37;
constexpr std::size_t kSpareRoom = 256;  // enough to edit a usual entry without growing

char* put_number(char* out, u64 value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out = static_cast<char>(value);
  return out + 1;
}

char* put_long_distance(char* out, UInt256 distance) {
  require_format(distance.bit_width() <= kMostKBits);  // a k of 0 ends here too
  for (; !distance.fits_u64(); distance = distance / 0x80)
    *out++ = static_cast<char>(distance.low64() | 0x80);
  return put_number(out, distance.low64());
}

// Writes how far k lies above previous + step.
inline char* put_k(char* out, const UInt256& k, const UInt256& previous, u64 step) {
  if (k.fits_u64() && k.low64() >= step) return put_number(out, k.low64() - previous.low64() - step);
  return put_long_distance(out, k - previous - step);
}

inline u8 take_byte(std::string_view& in) {
  require_format(!in.empty());
  const auto byte = static_cast<u8>(in.front());
  in.remove_prefix(1);
  return byte;
}

inline u64 take_number(std::string_view& in) {
  u64 value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const u64 byte = take_byte(in);
    require_format(shift < 63 || byte <= 1);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

UInt256 take_long_k(std::string_view& in, const UInt256& base) {
  UInt256::Limbs limbs{};
  for (unsigned shift = 0;; shift += 7) {
    const u64 byte = take_byte(in);
    require_format(shift + 7 < kMostKBits || byte < u64{1} << (kMostKBits - shift));
    limbs[shift / 64] |= (byte & 0x7F) << shift % 64;
    if (shift % 64 > 57) limbs[shift / 64 + 1] |= (byte & 0x7F) >> (64 - shift % 64);
    if (byte < 0x80) break;
  }
  const UInt256 k = base + UInt256::from_limbs(limbs);
  require_format(k.bit_width() <= kMostKBits);
  return k;
}

inline UInt256 take_k(std::string_view& in, const UInt256& previous, u64 step) {
  u64 distance = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(in.size(), 9) && previous.fits_u64(); ++i) {
    const auto byte = static_cast<u8>(in[i]);
    distance |= u64{byte & 0x7FU} << 7 * i;
    if (byte < 0x80) {
      in.remove_prefix(i + 1);
      return u128{previous.low64()} + step + distance;
    }
  }
  return take_long_k(in, previous + step);
}

template <typename Table>
char* put_code(char* out, const Table& table, typename Table::value_type value) {
  return put_number(out, static_cast<u64>(std::find(table.begin(), table.end(), value) - table.begin()));
}

template <typename Table>
auto take_code(std::string_view& in, const Table& table) {
  const u64 code = take_number(in);
  require_format(code < table.size());
  return table[code];
}

std::size_t longest_ranges(const KRangeSet& set) {
  return kLongestNumber + 2 * set.ranges().size() * kLongestK;
}

std::size_t longest_body(const LedgerEntry& entry) {
  std::size_t size = (3 + 5 * entry.verdicts.size()) * kLongestNumber + longest_ranges(entry.searched) +
                     entry.factor_ks.size() * kLongestK + longest_ranges(entry.begun.last_quarter);
  for (const FormProgress::Strip& strip : entry.begun.strips)
    size += 4 * kLongestK + longest_ranges(strip.numbers);
  for (const std::string& record : entry.other_records) size += record.size();
  return size;
}

// The first range starts at `least` or later.
char* put_ranges(char* out, const KRangeSet& set, u64 least = 1) {
  out = put_number(out, set.ranges().size());
  const UInt256* previous = &kZero;
  for (const KRange& range : set.ranges()) {
    out = put_k(out, range.first, *previous, std::exchange(least, 1));
    out = put_k(out, range.last, range.first, 0);
    previous = &range.last;
  }
  return out;
}

void take_ranges(std::string_view& in, KRangeSet& set, u64 least = 1) {
  KRange range;
  for (u64 count = take_number(in); count > 0; --count) {
    range.first = take_k(in, range.last, std::exchange(least, 1));
    range.last = take_k(in, range.first, 0);
    set.add(range);
  }
}

// Puts a size before the bytes from `place` + 1 to `end`. It nearly always takes one byte. If not, they move
// up.
char* put_size_before(char* place, const char* end) {
  char* bytes = place + 1;
  const auto size = static_cast<std::size_t>(end - bytes);
  if (size >= 0x80)
    bytes = static_cast<char*>(std::memmove(place + (std::bit_width(size) + 6) / 7, bytes, size));
  put_number(place, size);
  return bytes + size;
}

char* put_records(char* out, const LedgerEntry& entry) {
  for (const auto& [range, numbers] : entry.begun.strips) {
    out = put_number(out, kStripRecord);
    char* const after_range = put_k(put_k(out + 1, range.first, kZero, 1), range.last, range.first, 0);
    out = put_size_before(out, put_ranges(after_range, numbers, 0));
  }
  if (!entry.begun.last_quarter.empty()) {
    out = put_number(out, kLastQuarterRecord);
    out = put_size_before(out, put_ranges(out + 1, entry.begun.last_quarter));
  }
  for (const std::string& record : entry.other_records) out = std::ranges::copy(record, out).out;
  return out;
}

void take_record(std::string_view& in, LedgerEntry& entry) {
  const std::string_view start = in;
  const u64 kind = take_number(in);
  const u64 size = take_number(in);
  require_format(size <= in.size());
  std::string_view body = in.substr(0, size);
  in.remove_prefix(size);
  if (kind == kStripRecord) {
    std::vector<FormProgress::Strip>& strips = entry.begun.strips;
    const UInt256 first = take_k(body, kZero, 1);
    require_format(strips.empty() || strips.back().range.last < first);
    strips.push_back({{first, take_k(body, first, 0)}});
    take_ranges(body, strips.back().numbers, 0);
    require_format(body.empty() && strips.back().range.last <= last_k_for_forms(entry.exponent) &&
                   !strips.back().numbers.empty() &&
                   strips.back().numbers.ranges().back().last < region_numbers(entry.exponent));
  } else if (kind == kLastQuarterRecord) {
    take_ranges(body, entry.begun.last_quarter);
    require_format(body.empty());
  } else {
    entry.add_other_record(start.substr(0, start.size() - in.size()));
  }
}

char* put_body(char* out, const LedgerEntry& entry) {
  out = put_ranges(out, entry.searched);
  out = put_number(out, entry.factor_ks.size());
  const UInt256* previous = &kZero;
  for (const UInt256& k : entry.factor_ks) out = put_k(out, k, *std::exchange(previous, &k), 1);
  for (const Verdict& verdict : entry.verdicts) {
    out = put_code(out, kStoredMethods, verdict.method);
    out = put_code(out, kStoredStatuses, verdict.status);
    out = put_number(out, verdict.iterations);
    out = put_number(out, verdict.res64 ? 1 : 0);
    if (verdict.res64) out = put_number(out, *verdict.res64);
  }
  return put_records(out, entry);
}

void take_body(std::string_view in, LedgerEntry& entry) {
  take_ranges(in, entry.searched);
  UInt256 k;
  for (u64 count = take_number(in); count > 0; --count) entry.factor_ks.push_back(k = take_k(in, k, 1));
  while (!in.empty()) {
    if (static_cast<u8>(in.front()) >= kStoredMethods.size()) {
      take_record(in, entry);
      continue;
    }
    Verdict verdict{.exponent = entry.exponent};
    verdict.method = take_code(in, kStoredMethods);
    verdict.status = take_code(in, kStoredStatuses);
    verdict.iterations = take_number(in);
    if (take_number(in) != 0) verdict.res64 = take_number(in);
    entry.add_verdict(verdict);
  }
}

}  // namespace

bool is_well_formed_bucket(u64 key, std::string_view bytes) {
  try {
    LedgerEntry entry{.exponent = 1};
    for (BucketCursor cursor(key, bytes); !cursor.at_end(); cursor.advance()) {
      if (cursor.exponent() <= entry.exponent) return false;
      cursor.read(entry);
    }
    return key <= kLastBucketKey;
  } catch (const Fault&) {
    return false;
  }
}

BucketCursor::BucketCursor(u64 key, std::string_view bytes) : base_(first_exponent_of(key)), rest_(bytes) {
  read_heading();
}

void BucketCursor::read_heading() {
  if (at_end()) return;
  std::string_view in = rest_;
  const u64 offset = take_number(in);
  const u64 size = take_number(in);
  require_format(offset < kBucketWidth && size <= in.size());
  exponent_ = base_ + offset;
  body_ = {in.data(), size};
}

void BucketCursor::read(LedgerEntry& entry) const {
  entry.clear();
  entry.exponent = exponent_;
  take_body(body_, entry);
}

void BucketCursor::advance() {
  rest_.remove_prefix(static_cast<std::size_t>(body_.data() + body_.size() - rest_.data()));
  read_heading();
}

bool BucketCursor::seek(u64 exponent) {
  while (!at_end() && exponent_ < exponent) advance();
  return !at_end() && exponent_ == exponent;
}

BucketEditor::BucketEditor(u64 key, std::string_view old_bytes)
    : old_(key, old_bytes), buffer_(old_bytes.size() + kSpareRoom, 0) {}

char* BucketEditor::room_for(std::size_t size) {
  if (size_ + size > buffer_.size()) buffer_.resize(2 * (size_ + size));
  return buffer_.data() + size_;
}

void BucketEditor::copy(std::string_view bytes) {
  if (!bytes.empty()) size_ += bytes.copy(room_for(bytes.size()), bytes.size());
}

LedgerEntry& BucketEditor::edit(u64 exponent) {
  require_format(exponent >= 2 && exponent < kExponentLimit);
  write_edited();
  const std::string_view before = old_.rest();
  const bool found = old_.seek(exponent);
  copy(before.substr(0, before.size() - old_.rest().size()));
  edited_.exponent = exponent;
  if (found) {
    old_.read(edited_);
    old_.advance();
  }
  return edited_;
}

void BucketEditor::write_edited() {
  if (edited_.empty()) return;
  char* const heading = room_for(2 * kLongestNumber + longest_body(edited_));
  char* const size_place = put_number(heading, edited_.exponent % kBucketWidth);
  size_ = static_cast<std::size_t>(put_size_before(size_place, put_body(size_place + 1, edited_)) -
                                   buffer_.data());
  edited_.clear();
}

std::string_view BucketEditor::finish() {
  write_edited();
  copy(old_.rest());
  return {buffer_.data(), size_};
}

}  // namespace mersenne
