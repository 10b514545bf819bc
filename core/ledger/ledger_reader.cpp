#include "core/ledger/ledger_reader.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/ledger/bucket.h"
#include "core/ledger/bucket_source.h"
#include "core/system/machine.h"

namespace mersenne {

// Keeps its entries' memory from one bucket to the next.
struct LedgerReader::CheckedBucket {
  std::vector<LedgerEntry> entries;
  std::size_t count = 0;
  std::vector<std::string> problems;

  void fill(const StoredBucket& bucket, u64 first, u64 last) {
    count = 0;
    problems.clear();
    BucketCursor cursor(bucket.key, *bucket.bytes);
    for (cursor.seek(first); !cursor.at_end() && cursor.exponent() <= last; cursor.advance()) {
      if (count == entries.size()) entries.emplace_back();
      cursor.read(entries[count]);
      if (auto problem = entries[count].false_factor()) {
        problems.push_back(std::move(*problem));
      } else {
        ++count;
      }
    }
  }
};

namespace {

std::string damage_message(const BucketPage::Keys& keys) {
  const u64 first = first_exponent_of(keys.first);
  if (keys.last == kLastBucketKey)
    return fmt::format("damaged: any records of exponents from {} on are lost", first);
  return fmt::format("damaged: any records of exponents {} to {} are lost", first,
                     first_exponent_of(keys.last + 1) - 1);
}

}  // namespace

bool looks_like_ledger(const std::filesystem::path& path) { return is_sqlite_file(path); }

LedgerReader::LedgerReader(const std::filesystem::path& path, RunContext context)
    : name_(path.string()),
      source_(std::make_unique<BucketSource>(path, context)),
      context_(std::move(context)) {}

LedgerReader::~LedgerReader() = default;

void LedgerReader::report(std::string_view problem) {
  ++problems_;
  context_.log.notice(fmt::format("{}: {}", name_, problem));
}

void LedgerReader::throw_if_unsound() const {
  if (problems_ == 0) return;
  throw Fault(fmt::format(
      "part of the ledger {} was left out; merge it into a new --db to keep all that is sound", name_));
}

void LedgerReader::read(const Visitor& visit, u64 first, u64 last) {
  for (std::optional<u64> next = first; next;) next = read_some(visit, *next, last);
}

std::optional<u64> LedgerReader::read_some(const Visitor& visit, u64 first, u64 last) {
  throw_if_stopped(context_.stop);
  const BucketPage page = source_->read_page(bucket_key(first), std::min(bucket_key(last), kLastBucketKey));
  checked_.resize(page.buckets.size());
  tbb::task_arena cores(static_cast<int>(usable_cores()));  // oneTBB knows of no CPU quota
  cores.execute([&] {
    tbb::parallel_for(std::size_t{0}, checked_.size(),
                      [&](std::size_t i) { checked_[i].fill(page.buckets[i], first, last); });
  });
  for (const CheckedBucket& bucket : checked_) {
    for (const std::string& problem : bucket.problems) report(problem + "; its record is left out");
    if (bucket.count > 0) visit({bucket.entries.data(), bucket.count});
  }
  if (page.damage) report(damage_message(*page.damage));
  return page.next_key ? std::optional(first_exponent_of(*page.next_key)) : std::nullopt;
}

}  // namespace mersenne
