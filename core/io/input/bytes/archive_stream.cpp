// The one file in a zip, tar or xz, through libarchive. It is read from front to back, so a pipe will do.
#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <exception>
#include <new>
#include <optional>
#include <vector>

#include "core/io/input/bytes/packing.h"
#include "core/io/input/text/cells.h"
#include "core/system/utf8_locale.h"

namespace mersenne {
namespace {

// What desktops and publishers pack beside the data.
bool is_side_file(std::string_view path) {
  const std::string name = folded(path.substr(path.find_last_of('/') + 1));
  return path.substr(path.find_last_of('/') + 1).starts_with('.') || path.starts_with("__MACOSX/") ||
         name.starts_with("readme") || name.starts_with("licen") || name == "thumbsdb" ||
         name == "desktopini";
}

bool is_workbook_part(std::string_view path) {
  return path == "[Content_Types].xml" || path == "mimetype" || path.starts_with("xl/") ||
         path.starts_with("_rels/") || path.starts_with("docProps/");
}

class ArchiveStream : public ByteStream {
 public:
  ArchiveStream(std::unique_ptr<ByteStream> packed, const Packing& packing, std::string& doubt)
      : packed_(std::move(packed)), packing_(packing), doubt_(doubt) {
    if (!archive_) throw std::bad_alloc();
    check(packing.enable(archive_.get()));
    if (!packing.has_entries) archive_read_support_format_raw(archive_.get());
    check(archive_read_open(archive_.get(), this, nullptr, feed, nullptr));
    const std::optional<std::string> name = next_data_file();
    if (!name) throw UnreadableBytes("the archive holds no data file");
    name_ = *name;
  }

  size_t read(std::span<char> buffer) override {
    if (finished_) return 0;
    const size_t count = check(archive_read_data(archive_.get(), buffer.data(), buffer.size()));
    if (count == 0) finish();
    return count;
  }

 private:
  // No exception may pass through libarchive.
  static la_ssize_t feed(archive* /*archive*/, void* self, const void** bytes) {
    auto& stream = *static_cast<ArchiveStream*>(self);
    try {
      *bytes = stream.input_.data();
      return static_cast<la_ssize_t>(stream.refill());
    } catch (...) {
      stream.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  size_t refill() {
    const size_t count = packed_->read(input_);
    if (tail_.size() > 2 * kStreamChunkBytes) tail_.erase(0, tail_.size() - kStreamChunkBytes);
    tail_.append(input_.data(), count);
    packed_bytes_ += count;
    return count;
  }

  size_t check(la_ssize_t status) {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0) return static_cast<size_t>(status);
    if (archive_errno(archive_.get()) == ENOMEM) throw std::bad_alloc();
    const char* cause = archive_error_string(archive_.get());
    throw UnreadableBytes(fmt::format("the {} data is cut short, damaged or locked{}{}", packing_.name,
                                      cause != nullptr ? ": " : "", trimmed(cause != nullptr ? cause : "")));
  }

  std::optional<std::string> next_data_file() {
    const Utf8Locale locale;  // else libarchive drops names that are not ASCII
    while (true) {
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(archive_.get(), &entry);
      // A warning says only that the name does not fit the locale.
      check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
      if (status == ARCHIVE_EOF) return std::nullopt;
      const char* name = archive_entry_pathname(entry);
      std::string path = name != nullptr ? name : "";
      if (is_workbook_part(path)) throw UnreadableBytes("this is a workbook; save the sheet as CSV");
      if (archive_entry_filetype(entry) == AE_IFREG && !is_side_file(path)) return path;
      pass_over_entry();
    }
  }

  // libarchive's own skipping would unpack any amount.
  void pass_over_entry() {
    constexpr size_t kMostSideBytes = size_t{16} << 20;
    std::vector<char> scrap(kStreamChunkBytes);
    while (const size_t count = check(archive_read_data(archive_.get(), scrap.data(), scrap.size()))) {
      side_bytes_ += count;
      if (side_bytes_ > kMostSideBytes) throw UnreadableBytes("the archive's other files exceed 16 MiB");
    }
  }

  // Reading to the very end lets each outer layer check itself too.
  void finish() {
    if (const std::optional<std::string> other = next_data_file()) {
      throw UnreadableBytes(fmt::format("the archive holds several files, {} and {}; unpack it and name them",
                                        quoted_excerpt(name_), quoted_excerpt(*other)));
    }
    if (packing_.has_entries) require_end();
    while (refill() != 0) {
    }
    finished_ = true;
  }

  // libarchive neither misses an end record nor looks past one, though files may be lost either way.
  void require_end() {
    const auto consumed = static_cast<size_t>(archive_filter_bytes(archive_.get(), 0));
    tail_.erase(0, tail_.size() - std::min(tail_.size(), packed_bytes_ - consumed));
    // A tar ends with a block of zeros, where the next header would be.
    const bool ended = packing_.name == "zip"
                           ? pass_zip_end()
                           : consumed > static_cast<size_t>(archive_read_header_position(archive_.get()));
    if (!ended && packing_.name == "zip") throw UnreadableBytes("the zip data is cut short");
    if (!ended) doubt_ = "the tar has no end record, so further files may have been cut off";
    do {
      if (tail_.find_first_not_of('\0') != std::string::npos) {
        throw UnreadableBytes(fmt::format(
            "more data follows the end of the {} archive; name each archive by itself", packing_.name));
      }
      tail_.clear();
    } while (refill() != 0);
  }

  // Takes the directory, the end record and its comment off the tail. False if there is no end record.
  bool pass_zip_end() {
    constexpr std::string_view kMark = "PK\x05\x06";
    constexpr size_t kRecordBytes = 22;  // the last two give the length of the comment
    while (tail_.find(kMark) == std::string::npos) {
      if (refill() == 0) return false;
    }
    tail_.erase(0, tail_.find(kMark));
    if (!fill_tail(kRecordBytes)) return false;
    const auto byte = [&](size_t at) { return size_t{static_cast<unsigned char>(tail_[at])}; };
    const size_t size = kRecordBytes + byte(kRecordBytes - 2) + 256 * byte(kRecordBytes - 1);
    fill_tail(size);
    tail_.erase(0, size);
    return true;
  }

  bool fill_tail(size_t size) {
    while (tail_.size() < size) {
      if (refill() == 0) return false;
    }
    return true;
  }

  std::unique_ptr<ByteStream> packed_;
  const Packing& packing_;
  std::string& doubt_;
  std::vector<char> input_ = std::vector<char>(kStreamChunkBytes);
  std::string tail_;  // the last bytes read: at least those that libarchive has not used
  size_t packed_bytes_ = 0;
  std::string name_;
  std::exception_ptr failure_;
  size_t side_bytes_ = 0;
  bool finished_ = false;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

}  // namespace

std::unique_ptr<ByteStream> open_archive(std::unique_ptr<ByteStream> packed, const Packing& packing,
                                         std::string& doubt) {
  return std::make_unique<ArchiveStream>(std::move(packed), packing, doubt);
}

}  // namespace mersenne
