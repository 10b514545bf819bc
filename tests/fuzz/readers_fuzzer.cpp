// Feeds any bytes to every reader. Each must answer or refuse with a UsageError, and what it answers must be
// an exponent. tests/full/fuzz-readers.sh builds and runs it.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "core/compat/gimps/worktodo.h"
#include "core/io/input/exponent_source.h"
#include "core/io/input/results/listed_divisor.h"
#include "core/io/input/results/result_reader.h"
#include "core/io/input/text/typed_number.h"
#include "core/primality/proof/proof_file.h"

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

void require_sound(u64 exponent, const Claim& claim) {
  if (const auto* const factor = std::get_if<claim::Factor>(&claim)) {
    require(!factor->digits.empty() && factor->digits.find_first_not_of("0123456789") == std::string::npos);
    require(check_divisor(exponent, *factor).kind != DivisorKind::Factor || factor->digits != "0");
  } else if (const auto* const run = std::get_if<claim::Pm1Run>(&claim)) {
    require(run->bounds.b1 > 0 && run->bounds.b1 <= run->bounds.b2);
  } else if (const auto* const test = std::get_if<claim::Test>(&claim)) {
    const u64 of_a_prime = test->method == claim::Test::Method::LucasLehmer ? 0 : 1;
    require(test->res64 != of_a_prime || test->doubt != claim::Test::Doubt::None);
  }
}

void read_results(const std::string& path, const std::string& column) {
  const auto reader = open_results(path, silence(), column);
  for (u64 line = 1;;) {
    try {
      const ResultRow* const row = reader->next();
      if (row == nullptr) break;
      require_exponent(row->exponent);
      require(row->line >= line);
      for (const Claim& claim : row->claims) require_sound(row->exponent, claim);
      line = row->line;
    } catch (const MalformedRow&) {  // reading goes on
    }
  }
  require(describe(reader->omissions()).find('\n') == std::string::npos);
}

// Finished work leaves the queue, and the rest stays readable.
void read_worktodo(std::string_view text) {
  const auto assignments_in = [](std::string_view queue) {
    return gimps::assignments_in(queue, [](u64, std::string_view, const std::string&) {});
  };
  const std::vector<gimps::Assignment> assignments = assignments_in(text);
  gimps::QueueEdits all_done, partly_done;
  for (const gimps::Assignment& assignment : assignments) {
    require_exponent(assignment.exponent);
    all_done[assignment.key()] = std::nullopt;
    if (assignment.is_test()) partly_done[assignment.pm1_key()] = std::nullopt;
    if (assignment.low_bits + 1 < assignment.high_bits)
      partly_done[assignment.key()] = assignment.low_bits + 1;
  }
  require(assignments_in(gimps::with_edits(text, all_done)).empty());
  const std::string edited = gimps::with_edits(text, partly_done);
  require(assignments_in(edited).size() == assignments.size());
  require(gimps::with_edits(edited, partly_done) == edited);
}

void read_proof_file(const std::string& path) {
  const Proof proof = read_proof(path, {});
  require_exponent(proof.exponent);
  require(!proof.middles.empty() && proof.middles.size() <= kLargestProofPower);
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
  const std::string column = size % 5 == 0 ? kColumns[size / 5 % kColumns.size()] : "";
  allowing_refusal([&] { read_results(path, column); });
  // Opening a file takes most of the time, and exponents come through the same layers as results.
  if (size % 3 == 0) allowing_refusal([&] { read_exponents(path, column); });
  if (size > 0 && data[0] == 'P') allowing_refusal([&] { read_proof_file(path); });
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  allowing_refusal([&] { read_typed_number(text); });
  read_worktodo(text);
  return 0;
}
