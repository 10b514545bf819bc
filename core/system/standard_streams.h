// A standard stream that was closed (`2>&-`) would lend its number to the next file opened, and messages
// would then land in the results or the ledger.
#pragma once

namespace mersenne {

// Call it before any file is opened. Using a stream that was closed still fails.
void reserve_closed_standard_streams();

}  // namespace mersenne
