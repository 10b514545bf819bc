// The three ways a command ends early, each with its own exit status.
#pragma once

#include <stdexcept>

namespace mersenne {

// Bad usage or input (exit 2). The message names the flag, or the file and line, and the cause.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A check failed or the run hit a fault (exit 1).
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A device answered, but wrongly. Unlike an error that its driver reports, this casts doubt on its other
// work.
class WrongResult : public Fault {
 public:
  using Fault::Fault;
};

// A stop was requested, and what was finished is saved (exit 128 + signal).
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace mersenne
