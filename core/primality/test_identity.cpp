#include "core/primality/test_identity.h"

namespace mersenne {
namespace {

constexpr size_t kTestParameters = 5;  // checkpoints before version 3 have the first two at most

}  // namespace

TestIdentity TestIdentity::of(const RunState& saved) {
  std::vector<u64> numbers = saved.parameters;
  numbers.resize(kTestParameters);
  return {numbers[0], numbers[1], numbers[2] != 0, numbers[3] != 0, numbers[4]};
}

std::vector<u64> TestIdentity::parameters() const {
  return {shift, assignment, u64{double_check}, u64{of_cofactor}, proof_folder};
}

SavedUse TestIdentity::use_of(const RunState& saved) const {
  const TestIdentity other = of(saved);
  const bool is_line = assignment != 0;
  // A finished test may have had its result.
  const bool is_finished = saved.trusted.iteration + 3 >= saved.exponent;
  if (saved.parameters.size() < kTestParameters) {
    if (other.assignment == 0) {
      // It does not say whose it is. But a double check on the command line has always been shifted, and a
      // release that shifted a line's test stored its AID too.
      const bool is_shifted = other.shift != 0;
      const bool may_be_ours = is_line ? assignment == kNoAid || !is_shifted : is_shifted;
      return !double_check || (may_be_ours && !is_finished) ? SavedUse::Own : SavedUse::None;
    }
    if (other.assignment == assignment) return SavedUse::Own;
  } else if (other.double_check == double_check && other.of_cofactor == of_cofactor) {
    if (other.assignment == assignment && (is_line || other.proof_folder == proof_folder))
      return SavedUse::Own;
    // PrimeNet's clients write an AID into a line that is under way.
    if (other.assignment == kNoAid && is_line && !is_finished) return SavedUse::Own;
  }

  // Gerbicz's check vouches for the state of a PRP test, whoever computed it.
  if (saved.type != name_of(TestMethod::Prp) || double_check) return SavedUse::None;
  if (!is_line) return SavedUse::Copy;
  if (!of_cofactor || other.of_cofactor) return SavedUse::None;
  // The factor has ended the line for the whole number, whose residues would otherwise stay for good.
  return other.assignment != 0 ? SavedUse::Own : SavedUse::Copy;
}

}  // namespace mersenne
