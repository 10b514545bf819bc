// The archives and compressors that a file may be packed with.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/io/input/bytes/byte_stream.h"

struct archive;

namespace mersenne {

struct Packing {
  std::string_view name;
  int (*enable)(archive*);  // in libarchive
  bool has_entries;
  // Where the data is whole but more may have been lost after it, `doubt` says why by the stream's end.
  std::unique_ptr<ByteStream> (*open)(std::unique_ptr<ByteStream> packed, const Packing&, std::string& doubt);
};

// What libarchive takes a stream's first bytes for. Null if they are not packed.
const Packing* packing_of(std::string_view head);

// An archive must hold one file, besides folders, notes and hidden files.
std::unique_ptr<ByteStream> open_archive(std::unique_ptr<ByteStream> packed, const Packing& packing,
                                         std::string& doubt);
std::unique_ptr<ByteStream> open_gzip(std::unique_ptr<ByteStream> packed, const Packing& packing,
                                      std::string& doubt);
std::unique_ptr<ByteStream> open_bzip2(std::unique_ptr<ByteStream> packed, const Packing& packing,
                                       std::string& doubt);
std::unique_ptr<ByteStream> open_zstd(std::unique_ptr<ByteStream> packed, const Packing& packing,
                                      std::string& doubt);

}  // namespace mersenne
