#include "core/compat/legacy/results_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/io/input/results/result_reader.h"
#include "core/io/input/text/cells.h"
#include "core/math/factors.h"
#include "core/system/durable_file.h"

namespace mersenne {
namespace {

constexpr u64 kHeaderBytes = 256;
constexpr u64 kTailBytes = u64{1} << 20;  // far more than any row

std::string read_part(const std::filesystem::path& path, u64 offset, u64 count) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw UsageError(describe_errno("open", path.string()));
  std::string bytes(count, '\0');
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(count));
  if (file.bad()) throw UsageError(describe_errno("read", path.string()));
  bytes.resize(file.gcount());
  return bytes;
}

// The results' own name may already be as long as a name can be.
std::filesystem::path lock_path_for(const std::filesystem::path& path) {
  constexpr size_t kLongestStem = 249;
  return path.parent_path() / ("." + path.filename().string().substr(0, kLongestStem) + ".lock");
}

bool is_false_divisor(u64 exponent, const Claim& claim) {
  const auto* const factor = std::get_if<claim::Factor>(&claim);
  if (factor == nullptr) return false;
  const std::optional<UInt256> divisor = UInt256::from_decimal(factor->digits);
  return !divisor || !is_proper_divisor(exponent, *divisor);
}

bool is_whole_line(std::string_view line, ResultLayout layout) {
  const std::vector<std::string> fields = split_at(',', lower_case(trimmed(without_cr(line))));
  const std::string& last = fields.back();
  return fields.size() == split_at(',', header_of(layout)).size() &&
         (last == "true" || last == "false" || last == "passedalltests");
}

}  // namespace

ResultsFile::ResultsFile(std::filesystem::path path, const RunContext& context)
    : path_(std::move(path)), lock_(FileLock::try_flock(lock_path_for(path_), context.log)) {
  if (!lock_) throw UsageError(fmt::format("another process is writing {}", path_.string()));
  const ResultLayout layout = read_header();
  mend_last_line(layout, context.log);
  read_rows(context);
  writer_.emplace(
      layout, [this](std::string_view lines) { append(lines); }, RowWriter::Header::Omit);
}

bool ResultsFile::held(u64 exponent) const {
  return std::binary_search(earlier_.begin(), earlier_.end(), exponent);
}

ResultLayout ResultsFile::read_header() {
  std::error_code error;
  std::string start = std::filesystem::exists(path_, error) ? read_part(path_, 0, kHeaderBytes) : "";
  if (start.starts_with(kUtf8Bom)) start.erase(0, kUtf8Bom.size());
  const std::string first_line = start.substr(0, start.find('\n'));
  crlf_ = first_line.ends_with('\r');
  for (const ResultLayout layout : {ResultLayout::Legacy, ResultLayout::LegacyWithoutDivisor}) {
    if (lower_case(trimmed(without_cr(first_line))) == lower_case(trimmed(header_of(layout)))) return layout;
  }
  const std::string_view header = header_of(ResultLayout::Legacy);
  if (!header.starts_with(start)) {  // else there is no file, or no more than a part of the header
    throw UsageError(
        fmt::format("{}, line 1: cannot continue this file, as its header is not {}; move it away, or choose "
                    "another --results-prefix",
                    path_.string(), trimmed(header)));
  }
  write_file_atomically(path_, header);
  return ResultLayout::Legacy;
}

void ResultsFile::mend_last_line(ResultLayout layout, const Log& log) {
  const u64 size = std::filesystem::file_size(path_);
  const std::string tail = read_part(path_, size - std::min(size, kTailBytes), kTailBytes);
  const std::string open_line = tail.substr(tail.rfind('\n') + 1);
  if (open_line.empty()) return;
  if (is_whole_line(open_line, layout)) {
    append_durably(path_, crlf_ && !open_line.ends_with('\r') ? "\r\n" : "\n");
  } else if (open_line.size() < tail.size()) {
    log.notice(fmt::format("the last row of {} was cut short, and is taken back", path_.string()));
    std::filesystem::resize_file(path_, size - open_line.size());
  }
}

void ResultsFile::read_rows(const RunContext& context) {
  const auto reader = open_results(path_, context);
  while (const ResultRow* const row = reader->next()) {
    throw_if_stopped(context.stop);
    earlier_.push_back(row->exponent);
    for (const Claim& claim : row->claims) {
      if (is_false_divisor(row->exponent, claim)) ++false_divisors_;
      if (std::holds_alternative<claim::Survivor>(claim)) survivors_.push_back(row->exponent);
    }
  }
  if (!std::is_sorted(earlier_.begin(), earlier_.end())) std::sort(earlier_.begin(), earlier_.end());
}

void ResultsFile::append(std::string_view lines) const {
  if (!crlf_) return append_durably(path_, lines);
  std::string converted;
  for (const char character : lines) {
    if (character == '\n') converted += '\r';
    converted += character;
  }
  append_durably(path_, converted);
}

}  // namespace mersenne
