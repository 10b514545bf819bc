// gzip goes through zlib, because libarchive does not check its CRC, takes a cut in the header of a later
// member for the end, and holds back rows until it has 64 KiB.
#include <zlib.h>

#include <new>
#include <vector>

#include "core/io/input/packing.h"

namespace mersenne {
namespace {

class GzipStream : public ByteStream {
 public:
  explicit GzipStream(std::unique_ptr<ByteStream> packed) : packed_(std::move(packed)) {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&state_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&state_); }
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;

  size_t read(std::span<char> buffer) override {
    state_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    state_.avail_out = static_cast<uInt>(buffer.size());
    while (state_.avail_out == buffer.size()) {
      if (state_.avail_in == 0 && !refill()) {
        if (inside_member_) throw UnreadableBytes("the gzip data is cut short");
        break;
      }
      if (!inside_member_ && *state_.next_in == 0) {  // padding
        ++state_.next_in;
        --state_.avail_in;
      } else {
        inflate_some();
      }
    }
    return buffer.size() - state_.avail_out;
  }

 private:
  bool refill() {
    state_.next_in = reinterpret_cast<Bytef*>(input_.data());
    state_.avail_in = static_cast<uInt>(packed_->read(input_));
    return state_.avail_in != 0;
  }

  // Files joined by `cat` are members in a row.
  void inflate_some() {
    const int status = inflate(&state_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw UnreadableBytes(std::string("the gzip data is damaged: ") +
                            (state_.msg != nullptr ? state_.msg : zError(status)));
    }
    inside_member_ = status == Z_OK;
    if (!inside_member_) inflateReset(&state_);
  }

  std::unique_ptr<ByteStream> packed_;
  std::vector<char> input_ = std::vector<char>(kStreamChunkBytes);
  z_stream state_{};
  bool inside_member_ = false;
};

}  // namespace

std::unique_ptr<ByteStream> open_gzip(std::unique_ptr<ByteStream> packed, const Packing& /*packing*/) {
  return std::make_unique<GzipStream>(std::move(packed));
}

}  // namespace mersenne
