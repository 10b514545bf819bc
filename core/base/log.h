// One-line messages for the user, from any thread.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace mersenne {

// Cheap to copy, and a copy may outlive the original. Copies share their handler, whose calls never overlap.
class Log {
 public:
  using Handler = std::function<void(std::string_view)>;

  Log();  // to standard error
  explicit Log(Handler handler);

  // A warning, which always shows.
  void notice(std::string_view message) const;
  // A routine notice, which --quiet drops.
  void inform(std::string_view message) const;

  bool is_quiet() const { return quiet_; }
  void set_quiet(bool quiet) { quiet_ = quiet; }

 private:
  struct Destination;
  std::shared_ptr<Destination> destination_;
  bool quiet_ = false;
};

}  // namespace mersenne
