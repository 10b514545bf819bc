// A step of the build, and no part of the program.
#include <cstdio>
#include <exception>

#include "apps/manual/manual.h"
#include "core/system/durable_file.h"

int main(int count, char** words) {
  if (count != 3) {
    std::fputs("usage: write-manual MAN_PAGE BASH_COMPLETION\n", stderr);
    return 2;
  }
  try {
    mersenne::write_file_atomically(words[1], mersenne::man_page());
    mersenne::write_file_atomically(words[2], mersenne::bash_completion());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "write-manual: %s\n", error.what());
    return 1;
  }
}
