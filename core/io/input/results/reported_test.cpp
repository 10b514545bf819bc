// A false "composite" hides a prime, and nothing here can repeat the test. So the verdict is doubted whenever
// its own line gives cause: errors that no check has mended, or a residue that a sound test of a composite
// number has only once in 2^64 times.
#include "core/io/input/results/reported_test.h"

#include <algorithm>
#include <charconv>

namespace mersenne {
namespace {

using TestMethod = claim::Test::Method;

// The low bits of 2^p - 1 - n.
constexpr u64 minus(u64 n) { return ~n; }

class ShownResidue {
 public:
  explicit ShownResidue(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
    if (text.ends_with('.')) text.remove_suffix(1);
    const std::string_view shown = text.substr(0, text.find_last_not_of('_') + 1);
    const auto [end, flaw] = std::from_chars(shown.data(), shown.data() + shown.size(), value_, 16);
    masked_bits_ = 4 * (text.size() - shown.size());
    is_readable_ = flaw == std::errc() && end == shown.data() + shown.size() && masked_bits_ < 64;
    is_whole_ = is_readable_ && shown.size() == 16 && masked_bits_ == 0;
  }

  bool may_be(u64 residue) const { return is_readable_ && residue >> masked_bits_ == value_; }
  // A shorter one may have been cut, or rounded by a spreadsheet.
  std::optional<u64> whole() const { return is_whole_ ? std::optional(value_) : std::nullopt; }

 private:
  u64 value_ = 0;
  size_t masked_bits_ = 0;
  bool is_readable_ = false;
  bool is_whole_ = false;
};

// Once a fault has zeroed the number, a PRP test stays at 0, and Lucas-Lehmer goes to -2 and stays at 2.
bool has_residue_of_a_fault(const ReportedTest& test) {
  const ShownResidue residue(test.residue);
  if (test.method == TestMethod::Prp) return residue.may_be(0);
  return residue.may_be(2) || residue.may_be(minus(2));
}

}  // namespace

bool has_residue_of_a_prime(const ReportedTest& test) {
  const ShownResidue residue(test.residue);
  if (test.method == TestMethod::LucasLehmer) return residue.may_be(0);
  if (test.method == TestMethod::Unnamed) return residue.may_be(0) || residue.may_be(1);
  // With N = 2^p - 1, types 1 to 4 raise the base to N - 1, (N - 1) / 2, N + 1 and (N + 1) / 2.
  const u64 base = test.base;
  return residue.may_be(1) || (test.type == 2 && residue.may_be(minus(1))) ||
         (test.type == 3 && residue.may_be(base * base)) ||
         (test.type == 4 && (residue.may_be(base) || residue.may_be(minus(base))));
}

claim::Test claim_of(const ReportedTest& test) {
  using enum claim::Test::Doubt;
  claim::Test claimed{.verdict = test.verdict, .method = test.method};
  if (test.verdict != Status::Composite) return claimed;
  // Gerbicz's check vouches for a PRP test, whatever errors it met on the way.
  const bool has_errors = test.method == TestMethod::LucasLehmer && !test.errors.is_harmless();
  claimed.doubt = has_residue_of_a_prime(test)   ? ResidueOfAPrime
                  : has_residue_of_a_fault(test) ? ResidueOfAFault
                  : has_errors                   ? Errors
                                                 : None;
  const bool is_as_ours =
      test.method == TestMethod::LucasLehmer ||
      (test.method == TestMethod::Prp && test.base == 3 && (test.type == 1 || test.type == 5));
  if (is_as_ours) claimed.res64 = ShownResidue(test.residue).whole();
  return claimed;
}

std::string_view describe(claim::Test::Doubt doubt) {
  switch (doubt) {
    case claim::Test::Doubt::ResidueOfAPrime:
      return "it says composite, but has the residue of a prime";
    case claim::Test::Doubt::ResidueOfAFault:
      return "its residue shows that a fault zeroed the test";
    case claim::Test::Doubt::Errors:
    case claim::Test::Doubt::None:
      break;
  }
  return "its test reports errors";
}

}  // namespace mersenne
