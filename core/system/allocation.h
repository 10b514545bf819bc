// The part of exit_on_shortage() that all systems share.
#pragma once

namespace mersenne {

// For `new`, GMP and oneTBB, it calls exit_out_of_memory().
void exit_on_failed_allocation();

}  // namespace mersenne
