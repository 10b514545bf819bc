#include "core/base/notice.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <utility>

namespace mersenne {
namespace {

std::atomic<bool> quiet_wanted{false};
std::mutex notice_mutex;
NoticeRedirect::Handler notice_handler;

}  // namespace

void notice(std::string_view message) {
  const std::lock_guard lock(notice_mutex);
  if (notice_handler) {
    notice_handler(message);
  } else {
    std::fprintf(stderr, "mersenne-scan: %.*s\n", static_cast<int>(message.size()), message.data());
  }
}

void inform(std::string_view message) {
  if (!is_quiet()) notice(message);
}

bool is_quiet() { return quiet_wanted; }
void set_quiet(bool quiet) { quiet_wanted = quiet; }

NoticeRedirect::NoticeRedirect(Handler handler) {
  const std::lock_guard lock(notice_mutex);
  previous_ = std::exchange(notice_handler, std::move(handler));
}

NoticeRedirect::~NoticeRedirect() {
  const std::lock_guard lock(notice_mutex);
  notice_handler = std::move(previous_);
}

}  // namespace mersenne
