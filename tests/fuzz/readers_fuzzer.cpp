// Feeds any bytes to every reader. Each must answer or refuse with a UsageError, and what it answers must be
// an exponent. tests/full/fuzz-readers.sh builds and runs it.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "core/io/input/exponent_source.h"
#include "core/io/input/result_reader.h"
#include "core/io/input/typed_number.h"

namespace mersenne {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void require_exponent(u64 exponent) { require(exponent >= 2 && exponent < kExponentLimit); }

RunContext silence() {
  return {.log = Log([](std::string_view) {})};
}

void read_exponents(const std::string& path, const std::string& column) {
  const auto source = exponents_from_file(path, column, silence());
  std::array<InputExponent, 5> batch;
  while (const size_t count = source->read(batch)) {
    for (size_t i = 0; i < count; ++i) require_exponent(batch[i].exponent);
    const double share = source->share_read().value_or(0);
    require(share >= 0 && share <= 1);
  }
}

void read_results(const std::string& path) {
  const auto reader = open_results(path, silence());
  for (u64 line = 0;;) {
    try {
      const std::optional<ListedResult> result = reader->next();
      if (!result) return;
      require_exponent(result->exponent);
      require(result->line > line && result->factor.empty() == (result->status != Status::Factored));
      line = result->line;
    } catch (const MalformedRow&) {  // reading goes on
    }
  }
}

void read_typed_number(std::string_view text) {
  const UInt256 value = parse_number(text, "number");
  require(parse_number(value.to_string(), "number") == value);
}

template <class Read>
void allowing_refusal(const Read& read) {
  try {
    read();
  } catch (const UsageError& refusal) {
    require(refusal.what()[0] != '\0');
  }
}

}  // namespace
}  // namespace mersenne

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace mersenne;
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  const std::string path = "/proc/self/fd/" + std::to_string(file);

  constexpr std::array kColumns{"1", "2", "all", "n"};
  allowing_refusal([&] { read_exponents(path, ""); });
  allowing_refusal([&] { read_exponents(path, kColumns[size % kColumns.size()]); });
  allowing_refusal([&] { read_results(path); });
  allowing_refusal([&] { read_typed_number({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
