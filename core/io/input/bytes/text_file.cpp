#include "core/io/input/bytes/text_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/errors.h"
#include "core/base/stop.h"
#include "core/io/input/bytes/packing.h"
#include "core/io/input/bytes/text_encoding.h"
#include "core/system/pipe_state.h"

namespace mersenne {
namespace {

class CountedFileStream : public ByteStream {
 public:
  CountedFileStream(File& file, u64& bytes_read, std::stop_token stop)
      : file_(file), bytes_read_(bytes_read), stop_(std::move(stop)) {}

  size_t read(std::span<char> buffer) override {
    if (ended_) return 0;  // a terminal would wait again
    const size_t count = file_.read_some(buffer, stop_);
    bytes_read_ += count;
    ended_ = count == 0;
    return count;
  }

 private:
  File& file_;
  u64& bytes_read_;
  std::stop_token stop_;
  bool ended_ = false;
};

// Holds one layer of unpacking against the bytes read from the file, so that layers cannot multiply.
class LimitedStream : public ByteStream {
 public:
  LimitedStream(std::unique_ptr<ByteStream> unpacked, const u64& file_bytes)
      : unpacked_(std::move(unpacked)), file_bytes_(file_bytes) {}

  size_t read(std::span<char> buffer) override {
    const size_t count = unpacked_->read(buffer);
    total_ += count;
    if (total_ > kExpansionAllowance + kLargestExpansion * file_bytes_) {
      throw UnreadableBytes(fmt::format(
          "it unpacks to over {} times its size; if that is right, unpack it first", kLargestExpansion));
    }
    return count;
  }

 private:
  std::unique_ptr<ByteStream> unpacked_;
  const u64& file_bytes_;
  u64 total_ = 0;
};

void refuse_known_binary(std::string_view head) {
  if (head.starts_with("\xD0\xCF\x11\xE0"))
    throw UnreadableBytes("this is a workbook; save the sheet as CSV");
  if (head.starts_with("SQLite format 3")) {
    throw UnreadableBytes("this is a database; `mersenne-scan export` writes a ledger as text");
  }
}

}  // namespace

TextFile::TextFile(const std::string& path, RunContext context)
    : file_(path == "-" ? File::standard_input() : File::open_to_read(path)), context_(std::move(context)) {
  if (path == "-" || !file_.is_regular()) return;
  std::error_code error;
  const u64 size = std::filesystem::file_size(path, error);
  if (!error) size_ = size;
}

void TextFile::open_text() {
  std::unique_ptr<ByteStream> bytes = std::make_unique<CountedFileStream>(file_, bytes_read_, context_.stop);
  for (int layers = 0;; ++layers) {
    auto peeked = std::make_unique<PeekedStream>(std::move(bytes));
    const std::string_view head = peeked->head();
    const Packing* packing = packing_of(head);
    if (packing == nullptr) {
      refuse_known_binary(head);
      text_ = open_as_utf8(std::move(peeked));
      return;
    }
    if (layers == kMostPackingLayers) {
      throw UnreadableBytes(fmt::format("it is packed more than {} times over", kMostPackingLayers));
    }
    bytes = std::make_unique<LimitedStream>(packing->open(std::move(peeked), *packing, doubt_), bytes_read_);
  }
}

size_t TextFile::read(std::span<char> buffer) {
  throw_if_stopped(context_.stop);  // gigabytes may go by with no row to hand over
  try {
    if (!text_) open_text();
    const size_t count = text_->read(buffer);
    if (count == 0 && !doubt_.empty())
      context_.log.notice(fmt::format("{}: warning: {}", name(), std::exchange(doubt_, {})));
    return count;
  } catch (const UnreadableBytes& error) {
    throw UsageError(fmt::format("{}: {}", name(), error.what()));
  }
}

bool TextFile::can_read_now() const { return mersenne::can_read_now(file_); }

std::optional<double> TextFile::share_read() const {
  if (size_ == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(bytes_read_) / static_cast<double>(size_));
}

}  // namespace mersenne
