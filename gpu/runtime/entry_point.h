// Adapters link no GPU library. Each holds a table of the calls that it makes, typed by the vendor's header
// and found when the library is loaded.
#pragma once

#include "core/system/shared_library.h"

#define MERSENNE_QUOTE(text) #text

// Declares a member of a struct whose first member is `SharedLibrary library`. The vendor's macros expand
// first, so that cuMemAlloc finds the version that the header means, cuMemAlloc_v2.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MERSENNE_ENTRY_POINT(member, symbol) \
  decltype(::symbol)* member = library.function<decltype(::symbol)>(MERSENNE_QUOTE(symbol))
// NOLINTEND(bugprone-macro-parentheses)
