// A ledger in a temporary folder, and short ways to fill and read it.
#pragma once

#include <gmock/gmock.h>

#include "core/base/errors.h"
#include "core/ledger/ledger.h"
#include "core/ledger/ledger_reader.h"
#include "tests/support/files.h"
#include "tests/support/notice_capture.h"

namespace mersenne {

inline void record(Ledger& ledger, u64 exponent, const KRange& range,
                   const std::vector<UInt256>& factor_ks = {}) {
  std::vector<FoundFactor> factors;
  factors.reserve(factor_ks.size());
  for (const UInt256& k : factor_ks) factors.push_back({exponent, k});
  const SearchedRange searched{exponent, range};
  ledger.record({&searched, 1}, factors);
}

// Such as "11 [1,5] k=1 k=4 ll:composite:9:1736".
inline std::string text_of(const LedgerEntry& entry) {
  std::string text = std::to_string(entry.exponent);
  for (const KRange& range : entry.searched.ranges()) {
    text += " [" + range.first.to_string() + "," + range.last.to_string() + "]";
  }
  for (const UInt256& k : entry.factor_ks) text += " k=" + k.to_string();
  for (const Verdict& verdict : entry.verdicts) {
    text.append(" ").append(name_of(verdict.method)).append(":").append(name_of(verdict.status));
    text += ":" + std::to_string(verdict.iterations) + ":" +
            (verdict.res64 ? std::to_string(*verdict.res64) : "");
  }
  return text;
}

class LedgerFixture : public testing::Test {
 protected:
  static std::vector<std::string> contents_of(const std::filesystem::path& path, const NoticeCapture& notices,
                                              u64 first = 0, u64 last = ~u64{0}) {
    std::vector<std::string> lines;
    const auto list = [&](std::span<const LedgerEntry> entries) {
      for (const LedgerEntry& entry : entries) lines.push_back(text_of(entry));
    };
    LedgerReader(path, notices.context()).read(list, first, last);
    return lines;
  }

  std::vector<std::string> contents_of(const std::filesystem::path& path, u64 first = 0,
                                       u64 last = ~u64{0}) const {
    return contents_of(path, notices_, first, last);
  }

  TemporaryFolder folder_;
  const std::filesystem::path path_ = folder_ / "work.db";
  NoticeCapture notices_;
};

class FilledLedgerFixture : public LedgerFixture {
 protected:
  static constexpr u64 kEntries = 6000;
  static constexpr u64 kSpacing = 100;

  // Some ten pages of the file.
  static void fill(Ledger& ledger, u64 first = kSpacing) {
    std::vector<SearchedRange> ranges;
    ranges.reserve(kEntries);
    for (u64 i = 0; i < kEntries; ++i) ranges.push_back({first + i * kSpacing, {1, (i + 1) << 40}});
    ledger.record(ranges, {});
    ledger.commit();
  }

  std::vector<std::string> make_filled() {
    Ledger ledger(path_, notices_.context());
    fill(ledger);
    return contents_of(path_);
  }
};

}  // namespace mersenne
