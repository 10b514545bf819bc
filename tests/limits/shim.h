#pragma once

#include "tests/support/program.h"

namespace mersenne {

// The start of a shell command that runs under shim/shim.cpp, with a setting such as "SHIM_THREADS=2".
inline std::string under_shim(const std::string& setting) {
  return "LD_LIBRARY_PATH='" + (program_path().parent_path() / "tests").string() +
         "':$LD_LIBRARY_PATH LD_PRELOAD=libtests_limits_shim.so " + setting + " ";
}

}  // namespace mersenne
