// One-line messages for the user, from any thread. They go to standard error unless they are redirected.
#pragma once

#include <functional>
#include <string_view>

namespace mersenne {

// A warning, which always shows.
void notice(std::string_view message);

// A routine notice, which --quiet drops.
void inform(std::string_view message);
bool is_quiet();
void set_quiet(bool quiet);

// Sends notices to a handler while it lives. Calls to the handler never overlap.
class NoticeRedirect {
 public:
  using Handler = std::function<void(std::string_view)>;

  explicit NoticeRedirect(Handler handler);
  ~NoticeRedirect();
  NoticeRedirect(const NoticeRedirect&) = delete;
  NoticeRedirect& operator=(const NoticeRedirect&) = delete;

 private:
  Handler previous_;
};

}  // namespace mersenne
