// Reads a ledger through, also beside a running scan, which it never holds up. It changes nothing.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/run_context.h"
#include "core/ledger/ledger_entry.h"

namespace mersenne {

// Whether the file is an SQLite database. LedgerReader says if it is a ledger too.
bool looks_like_ledger(const std::filesystem::path& path);

class BucketSource;

class LedgerReader {
 public:
  using Visitor = std::function<void(std::span<const LedgerEntry>)>;

  // Throws UsageError if the file is missing, is no ledger, or is of a newer version.
  LedgerReader(const std::filesystem::path& path, RunContext context);
  ~LedgerReader();

  // Gives the entries with first <= p <= last in batches, ascending. GMP has checked each factor again.
  // An entry with a false factor and a damaged part of the file are left out, each with a notice.
  // Calls come from the calling thread. Throws Interrupted on a stop request.
  void read(const Visitor& visit, u64 first = 0, u64 last = kExponentLimit - 1);

  // The same, for about a megabyte of the ledger. Gives the exponent to go on from, if there may be more.
  std::optional<u64> read_some(const Visitor& visit, u64 first, u64 last = kExponentLimit - 1);
  void read_each(const auto& visit, u64 first = 0, u64 last = kExponentLimit - 1) {
    const auto each = [&](std::span<const LedgerEntry> entries) {
      for (const LedgerEntry& entry : entries) visit(entry);
    };
    read(each, first, last);
  }

  // Throws Fault, saying how to mend the ledger, if anything was left out.
  void throw_if_unsound() const;
  u64 problems() const { return problems_; }

 private:
  struct CheckedBucket;

  void report(std::string_view problem);

  std::string name_;
  std::unique_ptr<BucketSource> source_;
  RunContext context_;
  std::vector<CheckedBucket> checked_;
  u64 problems_ = 0;
};

}  // namespace mersenne
