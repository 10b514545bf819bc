// libarchive is shown a copy of the first bytes. On the stream itself it would wait for more than a slow pipe
// has sent, and would unpack every layer at once, past the limits and checks between them.
#include "core/io/input/bytes/packing.h"

#include <archive.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <new>

namespace mersenne {
namespace {

std::unique_ptr<ByteStream> refuse_to_stream(std::unique_ptr<ByteStream> /*packed*/,  // NOLINT(performance-*)
                                             const Packing& /*packing*/, std::string& /*doubt*/) {
  throw UnreadableBytes("7z and rar archives cannot be streamed; unpack it first");
}

constexpr std::array kPackings{
    Packing{"gzip", archive_read_support_filter_gzip, false, open_gzip},
    Packing{"zip", archive_read_support_format_zip_streamable, true, open_archive},
    Packing{"tar", archive_read_support_format_tar, true, open_archive},
    Packing{"xz", archive_read_support_filter_xz, false, open_archive},
    Packing{"bzip2", archive_read_support_filter_bzip2, false, open_bzip2},
    Packing{"zstd", archive_read_support_filter_zstd, false, open_zstd},
    Packing{"7z", archive_read_support_format_7zip, true, refuse_to_stream},
    Packing{"rar", archive_read_support_format_rar, true, refuse_to_stream},
    Packing{"rar", archive_read_support_format_rar5, true, refuse_to_stream},
};

bool is_recognised(std::string_view sample, const Packing& packing) {
  const std::unique_ptr<archive, int (*)(archive*)> probe(archive_read_new(), archive_read_free);
  if (!probe) throw std::bad_alloc();
  // Anything but OK means that libarchive would run another program.
  const bool enabled = packing.enable(probe.get()) == ARCHIVE_OK;
  if (!packing.has_entries) archive_read_support_format_raw(probe.get());
  const bool opened =
      enabled && archive_read_open_memory(probe.get(), sample.data(), sample.size()) == ARCHIVE_OK;
  if (archive_errno(probe.get()) == ENOMEM) throw std::bad_alloc();
  if (!enabled) return false;
  if (packing.has_entries) return opened;
  // Raw bytes always open, unless a filter took them for its own and then missed the rest.
  return !opened || archive_filter_code(probe.get(), 0) != ARCHIVE_FILTER_NONE;
}

}  // namespace

const Packing* packing_of(std::string_view head) {
  // libarchive wants to see the end of a gzip header, whose extra field alone may have 64 KiB.
  const std::string sample = std::string(head).append(size_t{65} << 10, '\0');
  // Every archive has a zero byte in its header, but not at the front. Without this, libarchive would take a
  // row that begins with "PK00" for a zip, and the zeros that a crash leaves for an empty tar.
  const bool may_have_entries = head.find('\0') != std::string_view::npos && head.front() != '\0';
  const auto* found = std::ranges::find_if(kPackings, [&](const Packing& packing) {
    return (may_have_entries || !packing.has_entries) && is_recognised(sample, packing);
  });
  return found == kPackings.end() ? nullptr : found;
}

}  // namespace mersenne
