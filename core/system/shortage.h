// Ends the process with a message when memory or threads run out. Only main() uses this.
#pragma once

#include <string_view>

namespace mersenne {

// From now on, whichever thread cannot get memory or start another prints "<program>: <cause>" and exits with
// `status`. Nothing is unwound: GMP and oneTBB cannot be, and what is on disk is made to survive a kill.
// `program` must last as long as the process.
void exit_on_shortage(std::string_view program, int status);

// For a library that reports the shortage in its own way. Call exit_on_shortage() first.
[[noreturn]] void exit_out_of_memory();

}  // namespace mersenne
