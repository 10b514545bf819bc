// A library loaded at run time, so that the program starts on machines that lack it.
#pragma once

#include <string>

namespace mersenne {

// It is never unloaded: GPU runtimes keep threads and exit handlers that point into their code.
class SharedLibrary {
 public:
  // A file name for the system to search, or a path. Its symbols stay local. Throws Fault with the cause.
  explicit SharedLibrary(const std::string& name);

  // Null if there is no such symbol.
  void* find(const char* symbol) const;

  // Throws Fault if there is no such symbol.
  template <typename Function>
  Function* function(const char* symbol) const {
    return reinterpret_cast<Function*>(require(symbol));
  }

 private:
  void* require(const char* symbol) const;

  std::string name_;
  void* handle_;
};

}  // namespace mersenne
