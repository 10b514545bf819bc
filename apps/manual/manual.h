// Texts that the build writes from the registry of commands.
#pragma once

#include <string>

namespace mersenne {

std::string man_page();
std::string bash_completion();

}  // namespace mersenne
