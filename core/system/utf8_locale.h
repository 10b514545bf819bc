#pragma once

namespace mersenne {

// While it lives, C libraries on this thread take text as UTF-8, if the system has such a locale.
class Utf8Locale {
 public:
  Utf8Locale();
  ~Utf8Locale();  // NOLINT(performance-trivially-destructible): only on Windows
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  void* previous_ = nullptr;
};

}  // namespace mersenne
