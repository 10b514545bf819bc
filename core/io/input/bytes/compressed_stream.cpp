// gzip, bzip2 and zstd go through their own libraries. libarchive does not check gzip's CRC, takes a cut in
// the header of a later gzip or bzip2 stream for the end, refuses the window of `zstd --long=31`, and holds
// back a slow pipe's rows until it has 64 KiB.
#include <bzlib.h>
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <new>
#include <vector>

#include "core/io/input/bytes/packing.h"

namespace mersenne {
namespace {

// A decoder lasts for one stream. Its step() takes what it has read off `in`, and what it has filled off
// `out`.
struct DecoderStep {
  bool stream_ended = false;
  const char* damage = nullptr;
};

class GzipDecoder {
 public:
  static constexpr std::string_view kPadding{"\0", 1};

  GzipDecoder() {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&state_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() { inflateEnd(&state_); }

  DecoderStep step(std::span<char>& in, std::span<char>& out) {
    state_.next_in = reinterpret_cast<Bytef*>(in.data());
    state_.avail_in = static_cast<uInt>(in.size());
    state_.next_out = reinterpret_cast<Bytef*>(out.data());
    state_.avail_out = static_cast<uInt>(out.size());
    const int status = inflate(&state_, Z_NO_FLUSH);
    in = in.last(state_.avail_in);
    out = out.last(state_.avail_out);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_OK || status == Z_BUF_ERROR || status == Z_STREAM_END) return {status == Z_STREAM_END};
    return {.damage = state_.msg != nullptr ? state_.msg : zError(status)};
  }

 private:
  z_stream state_{};
};

class Bzip2Decoder {
 public:
  static constexpr std::string_view kPadding{"\0 \t\r\n\x1A", 6};  // as bzip2 itself passes over them

  // bzip2 itself passes over what follows a stream. A header with one wrong byte is damage, though.
  static bool is_junk(std::span<const char> bytes) {
    constexpr std::string_view kHeader = "BZh?1AY&SY";
    const size_t length = std::min(bytes.size(), kHeader.size());
    size_t wrong = 0;
    for (size_t i = 0; i < length; ++i) wrong += kHeader[i] != '?' && bytes[i] != kHeader[i] ? 1 : 0;
    return length > 0 && !std::string_view(bytes.data(), length).starts_with("BZh") &&
           wrong > (length == kHeader.size() ? 1 : 0);
  }

  Bzip2Decoder() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2Decoder() { BZ2_bzDecompressEnd(&state_); }

  DecoderStep step(std::span<char>& in, std::span<char>& out) {
    state_.next_in = in.data();
    state_.avail_in = static_cast<unsigned>(in.size());
    state_.next_out = out.data();
    state_.avail_out = static_cast<unsigned>(out.size());
    const int status = BZ2_bzDecompress(&state_);
    in = in.last(state_.avail_in);
    out = out.last(state_.avail_out);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status == BZ_OK || status == BZ_STREAM_END) return {status == BZ_STREAM_END};
    return {.damage = status == BZ_DATA_ERROR_MAGIC ? "incorrect header" : "incorrect data check"};
  }

 private:
  bz_stream state_{};
};

class ZstdDecoder {
 public:
  static constexpr std::string_view kPadding{};

  ZstdDecoder() {
    if (state_ == nullptr) throw std::bad_alloc();
    // Up to 2 GiB, of which no more is touched than the text fills.
    ZSTD_DCtx_setParameter(state_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdDecoder() { ZSTD_freeDCtx(state_); }

  DecoderStep step(std::span<char>& in, std::span<char>& out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t status = ZSTD_decompressStream(state_, &to, &from);
    in = in.subspan(from.pos);
    out = out.subspan(to.pos);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    return {status == 0, ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

 private:
  ZSTD_DCtx* state_ = ZSTD_createDCtx();
};

// `cat` and parallel compressors write streams in a row. The file may end only between two of them.
template <class Decoder>
class CompressedStream : public ByteStream {
 public:
  CompressedStream(std::unique_ptr<ByteStream> packed, const Packing& packing, std::string& doubt)
      : packed_(std::move(packed)), name_(packing.name), doubt_(doubt) {}

  size_t read(std::span<char> buffer) override {
    for (std::span<char> room = buffer;;) {
      if (!decoder_) start_stream_if_any();
      if (decoder_) decode(room);
      if (room.size() < buffer.size()) return buffer.size() - room.size();
      if (!unread_.empty()) continue;
      unread_ = std::span(input_).first(packed_->read(input_));
      if (!unread_.empty()) continue;
      if (decoder_) throw UnreadableBytes(fmt::format("the {} data is cut short", name_));
      return 0;
    }
  }

 private:
  void start_stream_if_any() {
    while (!unread_.empty() && Decoder::kPadding.find(unread_.front()) != std::string_view::npos)
      unread_ = unread_.subspan(1);
    if constexpr (std::is_same_v<Decoder, Bzip2Decoder>) in_junk_ |= Decoder::is_junk(unread_);
    if (in_junk_) {
      doubt_ = "other bytes follow the bzip2 data, and are passed over";
      unread_ = {};
    }
    if (!unread_.empty()) decoder_ = std::make_unique<Decoder>();
  }

  void decode(std::span<char>& room) {
    const DecoderStep step = decoder_->step(unread_, room);
    if (step.damage != nullptr) {
      throw UnreadableBytes(fmt::format("the {} data is damaged: {}", name_, step.damage));
    }
    if (step.stream_ended) decoder_.reset();
  }

  std::unique_ptr<ByteStream> packed_;
  std::string_view name_;
  std::string& doubt_;
  bool in_junk_ = false;
  std::vector<char> input_ = std::vector<char>(kStreamChunkBytes);
  std::span<char> unread_;
  std::unique_ptr<Decoder> decoder_;  // null between streams
};

}  // namespace

std::unique_ptr<ByteStream> open_gzip(std::unique_ptr<ByteStream> packed, const Packing& packing,
                                      std::string& doubt) {
  return std::make_unique<CompressedStream<GzipDecoder>>(std::move(packed), packing, doubt);
}

std::unique_ptr<ByteStream> open_bzip2(std::unique_ptr<ByteStream> packed, const Packing& packing,
                                       std::string& doubt) {
  return std::make_unique<CompressedStream<Bzip2Decoder>>(std::move(packed), packing, doubt);
}

std::unique_ptr<ByteStream> open_zstd(std::unique_ptr<ByteStream> packed, const Packing& packing,
                                      std::string& doubt) {
  return std::make_unique<CompressedStream<ZstdDecoder>>(std::move(packed), packing, doubt);
}

}  // namespace mersenne
