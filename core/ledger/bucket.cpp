#include "core/ledger/bucket.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/base/errors.h"

namespace mersenne {
namespace {

// Positions in these tables are stored, so they may only grow at the end.
constexpr std::array kStoredMethods{ProofMethod::LucasLehmer, ProofMethod::Prp};
constexpr std::array kStoredStatuses{ProofStatus::Prime, ProofStatus::ProbablePrime, ProofStatus::Composite};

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

std::size_t longest_body(const LedgerEntry& entry) {
  return (2 + 5 * entry.verdicts.size()) * kLongestNumber +
         (2 * entry.searched.ranges().size() + entry.factor_ks.size()) * kLongestK;
}

char* put_body(char* out, const LedgerEntry& entry) {
  out = put_number(out, entry.searched.ranges().size());
  const UInt256* previous = &kZero;
  for (const KRange& range : entry.searched.ranges()) {
    out = put_k(out, range.first, *previous, 1);
    out = put_k(out, range.last, range.first, 0);
    previous = &range.last;
  }
  out = put_number(out, entry.factor_ks.size());
  previous = &kZero;
  for (const UInt256& k : entry.factor_ks) out = put_k(out, k, *std::exchange(previous, &k), 1);
  for (const Verdict& verdict : entry.verdicts) {
    out = put_code(out, kStoredMethods, verdict.method);
    out = put_code(out, kStoredStatuses, verdict.status);
    out = put_number(out, verdict.iterations);
    out = put_number(out, verdict.res64 ? 1 : 0);
    if (verdict.res64) out = put_number(out, *verdict.res64);
  }
  return out;
}

void take_body(std::string_view in, LedgerEntry& entry) {
  KRange range;
  for (u64 count = take_number(in); count > 0; --count) {
    range.first = take_k(in, range.last, 1);
    range.last = take_k(in, range.first, 0);
    entry.searched.add(range);
  }
  UInt256 k;
  for (u64 count = take_number(in); count > 0; --count) entry.factor_ks.push_back(k = take_k(in, k, 1));
  while (!in.empty()) {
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
  // The body's size nearly always takes one byte. If not, the body moves up.
  char* body = size_place + 1;
  const auto size = static_cast<std::size_t>(put_body(body, edited_) - body);
  if (size >= 0x80)
    body = static_cast<char*>(std::memmove(size_place + (std::bit_width(size) + 6) / 7, body, size));
  put_number(size_place, size);
  size_ = static_cast<std::size_t>(body - buffer_.data()) + size;
  edited_.clear();
}

std::string_view BucketEditor::finish() {
  write_edited();
  copy(old_.rest());
  return {buffer_.data(), size_};
}

}  // namespace mersenne
