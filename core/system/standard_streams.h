// Standard input, output and error, apart from their reading and writing as a File.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mersenne {

// A standard stream that was closed (`2>&-`) would lend its number to the next file opened, and messages
// would then land in the results or the ledger. Call it before any file is opened. Using a stream that was
// closed still fails.
void reserve_closed_standard_streams();

// A path that leads to the file behind the stream. If there is no such file, it may be empty.
std::filesystem::path standard_input_path();
std::filesystem::path standard_output_path();

// Nothing can be done about a message that cannot be shown, and the run must not end over it.
void write_standard_error(std::string_view text);

// What empties the terminal's current line and goes back to its start.
std::string line_eraser();

}  // namespace mersenne
