#include "core/ledger/bucket.h"

#include <algorithm>
#include <array>

#include "core/base/errors.h"

namespace mersenne {
namespace {

// Positions in these tables are stored, so they may only grow at the end.
constexpr std::array kStoredMethods{ProofMethod::LucasLehmer, ProofMethod::Prp};
constexpr std::array kStoredStatuses{ProofStatus::Prime, ProofStatus::ProbablePrime, ProofStatus::Composite};

constexpr u64 kBucketWidth = u64{1} << kBucketBits;
constexpr unsigned kMostKBits = kCandidateBits - 2;  // as 2kp < 2^256

void require_format(bool holds) {
  if (!holds) throw Fault("malformed ledger entry");
}

void put_number(std::string& out, u64 value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

void put_k(std::string& out, UInt256 value) {
  require_format(value.fits_u64() || value.bit_width() <= kMostKBits);  // a k of 0 ends here too
  for (; !value.fits_u64(); value = value / 0x80) out.push_back(static_cast<char>(value.low64() | 0x80));
  put_number(out, value.low64());
}

u8 take_byte(std::string_view& in) {
  require_format(!in.empty());
  const auto byte = static_cast<u8>(in.front());
  in.remove_prefix(1);
  return byte;
}

u64 take_number(std::string_view& in) {
  u64 value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const u64 byte = take_byte(in);
    require_format(shift < 63 || byte <= 1);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

// Reads a distance, and gives the k that lies so far above `base`.
UInt256 take_k(std::string_view& in, const UInt256& base) {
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

template <typename Table>
void put_code(std::string& out, const Table& table, typename Table::value_type value) {
  put_number(out, static_cast<u64>(std::find(table.begin(), table.end(), value) - table.begin()));
}

template <typename Table>
auto take_code(std::string_view& in, const Table& table) {
  const u64 code = take_number(in);
  require_format(code < table.size());
  return table[code];
}

void put_body(std::string& out, const LedgerEntry& entry) {
  put_number(out, entry.searched.ranges().size());
  UInt256 least = 1;
  for (const KRange& range : entry.searched.ranges()) {
    put_k(out, range.first - least);
    put_k(out, range.last - range.first);
    least = range.last + 2;
  }
  put_number(out, entry.factor_ks.size());
  least = 1;
  for (const UInt256& k : entry.factor_ks) {
    put_k(out, k - least);
    least = k + 1;
  }
  for (const Verdict& verdict : entry.verdicts) {
    put_code(out, kStoredMethods, verdict.method);
    put_code(out, kStoredStatuses, verdict.status);
    put_number(out, verdict.iterations);
    put_number(out, verdict.res64 ? 1 : 0);
    if (verdict.res64) put_number(out, *verdict.res64);
  }
}

void take_body(std::string_view in, LedgerEntry& entry) {
  UInt256 least = 1;
  for (u64 count = take_number(in); count > 0; --count) {
    const UInt256 first = take_k(in, least);
    const UInt256 last = take_k(in, first);
    entry.searched.add({first, last});
    least = last + 2;
  }
  least = 1;
  for (u64 count = take_number(in); count > 0; --count) {
    least = entry.factor_ks.emplace_back(take_k(in, least)) + 1;
  }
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

BucketEditor::BucketEditor(u64 key, std::string_view old_bytes) : old_(key, old_bytes) {
  bytes_.reserve(old_bytes.size() + 15);  // room for one more entry
}

LedgerEntry& BucketEditor::edit(u64 exponent) {
  require_format(exponent >= 2 && exponent < kExponentLimit);
  write_edited();
  const std::string_view before = old_.rest();
  const bool found = old_.seek(exponent);
  bytes_.append(before.data(), before.size() - old_.rest().size());
  edited_.exponent = exponent;
  if (found) {
    old_.read(edited_);
    old_.advance();
  }
  return edited_;
}

void BucketEditor::write_edited() {
  if (edited_.empty()) return;
  put_number(bytes_, edited_.exponent % kBucketWidth);
  bytes_.push_back(0);  // the body's size, which nearly always fits this byte
  const std::size_t start = bytes_.size();
  put_body(bytes_, edited_);
  const std::size_t size = bytes_.size() - start;
  if (size < 0x80) {
    bytes_[start - 1] = static_cast<char>(size);
  } else {
    std::string long_size;
    put_number(long_size, size);
    bytes_.replace(start - 1, 1, long_size);
  }
  edited_.clear();
}

std::string BucketEditor::finish() {
  write_edited();
  bytes_.append(old_.rest());
  if (bytes_.capacity() > bytes_.size() + 64) bytes_.shrink_to_fit();  // it may stay in the cache for long
  return std::move(bytes_);
}

}  // namespace mersenne
