#include "core/primality/proof/proof_arithmetic.h"

#include <algorithm>

#include "core/base/big_integer.h"
#include "core/base/stop.h"
#include "core/jobs/power_job.h"
#include "core/math/modular_power.h"
#include "core/math/primes.h"
#include "core/math/small_modulus.h"
#include "core/primality/test_request.h"
#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

void raise_to_hash(Squarer& squarer, unsigned target, u64 hash) {
  if (hash == 0) return squarer.write(target, 1);
  const u64 bits = std::bit_width(hash) - 1;
  squarer.keep_transformed(0, target);
  raise_by_operand(squarer, target, 0, to_mpz(hash), bits, bits);
}

// Folds the residues of a middle as a tree, with a register for each of its levels.
struct MiddleFolder {
  // False if a residue is lost.
  bool fold(unsigned target, size_t level, u64 iteration) {
    throw_if_stopped(stop);
    if (level == hashes.size()) {
      const std::optional<mpz_class> residue = residues.load(iteration);
      if (residue) squarer.write(target, *residue);
      return residue.has_value();
    }
    if (!fold(target, level + 1, iteration)) return false;
    raise_to_hash(squarer, target, hashes[level]);
    if (!fold(target + 1, level + 1, iteration + spans[level])) return false;
    squarer.multiply(target, target + 1);
    return true;
  }

  Squarer& squarer;
  SavedResidues& residues;
  const std::stop_token& stop;
  std::vector<u64> spans;
  std::vector<u64> hashes;
};

// Halves the claim for each middle, down to one that `left` becomes `right` in the last span's squarings.
void fold_claim(const Proof& proof, Squarer& squarer, mpz_class& left, mpz_class& right,
                const std::stop_token& stop) {
  enum Register : unsigned { kLeft, kRight, kMiddle };
  squarer.write(kLeft, 3);
  squarer.write(kRight, proof.last);
  ProofHashes hashes(proof);
  u64 span = proof.exponent;
  for (const mpz_class& middle : proof.middles) {
    throw_if_stopped(stop);
    const u64 hash = hashes.take(middle);
    squarer.write(kMiddle, middle);
    squarer.square(kRight, span % 2, plain_step);
    raise_to_hash(squarer, kLeft, hash);
    squarer.multiply(kLeft, kMiddle);
    raise_to_hash(squarer, kMiddle, hash);
    squarer.multiply(kRight, kMiddle);
    span = (span + 1) / 2;
  }
  left = squarer.read(kLeft);
  right = squarer.read(kRight);
}

// The part of C - 1 that is made of prime powers up to the limit, for the cofactor C = M / F. A number
// divides C - 1 just if M is F modulo F times that number.
mpz_class small_orders_of(u64 exponent, const mpz_class& known_part) {
  constexpr u32 kLargestOrder = 1 << 20;
  const auto is_an_order = [&](u32 power) {
    return small_power(2, exponent, power) == (mpz_fdiv_ui(known_part.get_mpz_t(), power) + 1) % power &&
           (gcd(known_part, power) == 1 ||
            long_power_of_two_modulo(exponent, known_part * power) == known_part + 1);
  };
  mpz_class product = 1;
  for (const u64 prime : primes_between(2, kLargestOrder)) {
    for (u64 power = prime; power <= kLargestOrder && is_an_order(static_cast<u32>(power)); power *= prime)
      product *= to_mpz(prime);
  }
  return product;
}

void raise_unless_stopped(Squarer& squarer, unsigned target, const mpz_class& exponent,
                          const std::stop_token& stop) {
  squarer.keep_transformed(0, target);
  for (u64 bit = mpz_sizeinbase(exponent.get_mpz_t(), 2) - 1; bit > 0; --bit) {
    throw_if_stopped(stop);
    raise_by_operand(squarer, target, 0, exponent, bit, 1);
  }
}

}  // namespace

// A prime cofactor's residue is 3^(F + 1) modulo C. Two numbers agree modulo C just if F times their
// difference is a multiple of M.
std::optional<bool> hides_a_prime(const Proof& proof, SquaringDevice& device, const RunContext& context) {
  if (proof.last >= MersenneModulus(proof.exponent).value()) return false;
  const mpz_class known_part =
      product_of_known_factors({proof.exponent, TestMethod::Prp, proof.known_factors});
  const mpz_class orders = small_orders_of(proof.exponent, known_part);
  bool is_root = false;
  const auto compare_powers = [&](Squarer& squarer) {
    enum Register : unsigned { kClaimed, kOfAPrime, kKnownPart, kDifference };
    const auto agree = [&] {
      squarer.copy(kDifference, kClaimed);
      squarer.subtract(kDifference, kOfAPrime);
      squarer.multiply(kDifference, kKnownPart);
      return squarer.is_zero(kDifference);
    };
    squarer.write(kClaimed, proof.last);
    squarer.write(kKnownPart, known_part);
    squarer.write(kOfAPrime, 3);
    raise_unless_stopped(squarer, kOfAPrime, known_part + 1, context.stop);
    is_root = !agree();
    if (!is_root) return;
    for (const unsigned target : {kClaimed, kOfAPrime})
      raise_unless_stopped(squarer, target, orders, context.stop);
    is_root = agree();
  };
  if (!run_with_retries(device, {.exponent = proof.exponent, .registers = 4, .operands = 1, .checked = true},
                        context.log, compare_powers))
    return std::nullopt;
  return is_root;
}

bool make_middles(Proof& proof, SavedResidues& residues, SquaringDevice& device, const RunContext& context) {
  return run_with_retries(
      device, {proof.exponent, residues.power() + 1, 1}, context.log, [&](Squarer& squarer) {
        proof.middles.clear();
        ProofHashes hashes(proof);
        MiddleFolder folder{squarer, residues, context.stop, proof_spans(proof.exponent, residues.power())};
        while (proof.middles.size() < residues.power() &&
               folder.fold(0, 0, folder.spans[proof.middles.size()]))
          folder.hashes.push_back(hashes.take(proof.middles.emplace_back(squarer.read(0))));
        proof.middles.resize(std::min<size_t>(proof.middles.size(), residues.power()));
      });
}

std::optional<bool> proof_holds(const Proof& proof, SquaringDevice& device, const RunContext& context,
                                const JobProgressHandler& on_progress) {
  const MersenneModulus modulus(proof.exponent);
  // One middle of 0 would prove anything.
  const auto is_residue = [&](const mpz_class& number) { return number > 0 && number < modulus.value(); };
  if (!is_residue(proof.last) || !std::ranges::all_of(proof.middles, is_residue)) return false;

  std::optional<std::pair<mpz_class, mpz_class>> failed_claim;
  while (true) {
    mpz_class left, right;
    if (!run_with_retries(device, {proof.exponent, 3, 1}, context.log,
                          [&](Squarer& squarer) { fold_claim(proof, squarer, left, right, context.stop); }))
      return std::nullopt;
    if (left == 0 || right == 0 || failed_claim == std::pair(left, right)) return false;
    const bool is_second_try = failed_claim.has_value();
    // Gerbicz's check vouches for these.
    PowerJob squarings({proof.exponent, left,
                        proof_spans(proof.exponent, static_cast<unsigned>(proof.middles.size())).back(), 0},
                       {}, on_progress);
    if (!squarings.run_on(device, context)) return std::nullopt;
    if (squarings.result().state().trusted.residue == right) return true;
    if (is_second_try) throw WrongResult("it folded one proof in two ways");
    failed_claim.emplace(std::move(left), std::move(right));
  }
}

}  // namespace mersenne
