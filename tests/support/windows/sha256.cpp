#include <fmt/format.h>
#include <fmt/ranges.h>
#include <windows.h>
// This needs the one above.
#include <wincrypt.h>

#include <array>
#include <stdexcept>

#include "tests/support/program.h"

namespace mersenne {

std::string sha256_of(std::string_view bytes) {
  std::array<BYTE, 32> digest{};
  DWORD size = digest.size();
  if (!CryptHashCertificate2(L"SHA256", 0, nullptr, reinterpret_cast<const BYTE*>(bytes.data()),
                             static_cast<DWORD>(bytes.size()), digest.data(), &size)) {
    throw std::runtime_error("cannot take a digest");
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace mersenne
