// EvenPerfectBitScanner's results file has a name of nearly 200 characters, and Windows refuses a path of 260
// unless an administrator has allowed long ones. This sets, for our process alone, the flag that their
// setting would. Microsoft does not document it; Go's runtime sets it in the same way.
#pragma GCC diagnostic ignored "-Warray-bounds"  // GCC takes the read of gs:0x30 for a null pointer's
#include <windows.h>
// This needs the one above.
#include <winternl.h>

namespace {

[[gnu::constructor]] void allow_long_paths() {
  constexpr BYTE kIsLongPathAwareProcess = 0x80;
  NtCurrentTeb()->ProcessEnvironmentBlock->Reserved2[0] |= kIsLongPathAwareProcess;  // the byte at offset 3
}

}  // namespace
