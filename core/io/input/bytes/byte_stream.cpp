#include "core/io/input/bytes/byte_stream.h"

namespace mersenne {

PeekedStream::PeekedStream(std::unique_ptr<ByteStream> inner) : inner_(std::move(inner)) {
  while (head_.size() < kHeadBytes) {
    const size_t held = head_.size();
    head_.resize(kHeadBytes);
    head_.resize(held + inner_->read(std::span(head_).subspan(held)));
    const bool paused_after_text = head_.ends_with('\n') && head_.find('\0') == std::string::npos;
    if (head_.size() == held || paused_after_text) break;
  }
}

size_t PeekedStream::read(std::span<char> buffer) {
  if (consumed_ == head_.size()) return inner_->read(buffer);
  const size_t count = head_.copy(buffer.data(), buffer.size(), consumed_);
  consumed_ += count;
  return count;
}

}  // namespace mersenne
