#include "core/primality/proof/proof_arithmetic.h"

#include <algorithm>

#include "core/base/big_integer.h"
#include "core/base/stop.h"
#include "core/jobs/power_job.h"
#include "core/math/primes.h"
#include "core/math/small_modulus.h"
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

// The part of M - 1 = 2 (2^(p - 1) - 1) that is made of prime powers up to the limit.
mpz_class small_orders_of(u64 exponent) {
  constexpr u64 kLargestOrder = 1 << 20;
  mpz_class product = 2;
  for (const u64 prime : primes_between(3, kLargestOrder)) {
    for (u64 power = prime; power <= kLargestOrder && small_power(2, exponent - 1, power) == 1;
         power *= prime)
      product *= to_mpz(prime);
  }
  return product;
}

}  // namespace

std::optional<bool> hides_a_prime(const Proof& proof, SquaringDevice& device, const RunContext& context) {
  if (proof.last == 9 % MersenneModulus(proof.exponent).value() ||
      mpz_sizeinbase(proof.last.get_mpz_t(), 2) > proof.exponent)
    return false;
  const mpz_class orders = small_orders_of(proof.exponent);
  const u64 bits = mpz_sizeinbase(orders.get_mpz_t(), 2) - 1;
  bool is_root = false;
  const auto compare_powers = [&](Squarer& squarer) {
    squarer.write(0, proof.last);
    squarer.keep_transformed(0, 0);
    squarer.write(1, 3);
    for (u64 bit = bits; bit > 0; --bit) {
      throw_if_stopped(context.stop);
      raise_by_operand(squarer, 0, 0, orders, bit, 1);
      squarer.square(1, 1, [&](u64) {
        return SquaringStep{mpz_tstbit(orders.get_mpz_t(), gmp_bits(bit - 1)) != 0 ? 3U : 1U};
      });
    }
    squarer.square(1, 1, plain_step);
    squarer.subtract(0, 1);
    is_root = squarer.is_zero(0);
  };
  if (!run_with_retries(device, {proof.exponent, 2, 1}, context.log, compare_powers)) return std::nullopt;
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
