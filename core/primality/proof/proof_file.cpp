#include "core/primality/proof/proof_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/md5.h>
#include <nettle/sha3.h>

#include <charconv>

#include "core/base/big_integer.h"
#include "core/math/factors.h"
#include "core/primality/test_request.h"
#include "core/system/durable_file.h"

namespace mersenne {
namespace {

constexpr std::string_view kFirstLine = "PRP PROOF\n";
constexpr size_t kLongestHeading = 1 << 16;

const u8* as_bytes(std::string_view text) { return reinterpret_cast<const u8*>(text.data()); }

std::string sha3_of(std::string_view first, std::string_view second = "") {
  sha3_256_ctx context;
  sha3_256_init(&context);
  for (const std::string_view part : {first, second}) sha3_256_update(&context, part.size(), as_bytes(part));
  std::string hash(SHA3_256_DIGEST_SIZE, 0);
  sha3_256_digest(&context, hash.size(), reinterpret_cast<u8*>(hash.data()));
  return hash;
}

std::string first_bytes(const std::filesystem::path& path, size_t most) {
  std::string bytes(most, 0);
  bytes.resize(File::open_to_read(path).read_some(bytes));
  return bytes;
}

class Heading {
 public:
  explicit Heading(std::string text) : text_(std::move(text)) {}

  size_t size() const { return at_; }

  std::optional<std::string_view> take(std::string_view start) {
    const size_t end = text_.find('\n', at_);
    if (end == std::string::npos || text_.compare(at_, start.size(), start) != 0) return std::nullopt;
    const size_t first = std::exchange(at_, end + 1) + start.size();
    ++line_;
    return std::string_view(text_).substr(first, end - first);
  }

  std::string_view require(std::string_view start) {
    const auto value = take(start);
    if (!value) throw UsageError(fmt::format("line {} does not begin with {}", line_ + 1, start));
    return *value;
  }

  u64 number(std::string_view text, u64 least, u64 most) const {
    u64 value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < least || value > most)
      throw UsageError(fmt::format("line {} holds no whole number from {} to {}", line_, least, most));
    return value;
  }

 private:
  std::string text_;
  size_t at_ = kFirstLine.size();
  unsigned line_ = 1;
};

Proof read_heading(Heading& heading) {
  Proof proof;
  heading.number(heading.require("VERSION="), 2, 2);
  proof.hash_bits = static_cast<unsigned>(heading.number(heading.require("HASHSIZE="), 32, 64));
  proof.middles.resize(heading.number(heading.require("POWER="), 1, kLargestProofPower));
  if (const auto base = heading.take("BASE=")) heading.number(*base, 3, 3);
  std::string_view number = heading.require("NUMBER=M");
  proof.exponent = heading.number(number.substr(0, number.find('/')), 3, kTestableExponentLimit - 1);
  if (!is_prime_by_gmp(proof.exponent)) throw UsageError("its exponent is not prime");
  while (number.find('/') != std::string_view::npos) {
    number.remove_prefix(number.find('/') + 1);
    const std::string digits(number.substr(0, number.find('/')));
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
      throw UsageError("a factor in its NUMBER is not a whole number");
    proof.known_factors.emplace_back(digits, 10);
  }
  validate({proof.exponent, TestMethod::Prp, proof.known_factors});
  return proof;
}

}  // namespace

std::vector<u64> proof_spans(u64 exponent, unsigned power) {
  std::vector<u64> spans(power);
  for (u64& span : spans) span = exponent = (exponent + 1) / 2;
  return spans;
}

std::string bytes_of_residue(u64 exponent, const mpz_class& residue) {
  if (mpz_sizeinbase(residue.get_mpz_t(), 2) > (exponent + 7) / 8 * 8)
    throw Fault("a residue is not reduced");
  std::string bytes((exponent + 63) / 64 * 8, 0);
  mpz_export(bytes.data(), nullptr, -1, sizeof(u64), -1, 0, residue.get_mpz_t());
  bytes.resize((exponent + 7) / 8);
  return bytes;
}

mpz_class residue_of_bytes(std::string_view bytes) {
  std::string padded(bytes);
  padded.resize((bytes.size() + 7) / 8 * 8);
  mpz_class residue;
  mpz_import(residue.get_mpz_t(), padded.size() / 8, -1, sizeof(u64), -1, 0, padded.data());
  return residue;
}

ProofHashes::ProofHashes(const Proof& proof)
    : exponent_(proof.exponent),
      bits_(proof.hash_bits),
      hash_(sha3_of(bytes_of_residue(exponent_, proof.last))) {}

u64 ProofHashes::take(const mpz_class& middle) {
  hash_ = sha3_of(hash_, bytes_of_residue(exponent_, middle));
  return to_uint256(residue_of_bytes(hash_)).low64() & ~u64{0} >> (64 - bits_);
}

std::string sha3_of_residue(u64 exponent, const mpz_class& residue) {
  const std::string hash = sha3_of(bytes_of_residue(exponent, residue));
  return fmt::format("{:02x}", fmt::join(std::vector<u8>(hash.rbegin(), hash.rend()), ""));
}

std::string write_proof(const std::filesystem::path& path, const Proof& proof) {
  md5_ctx context;
  md5_init(&context);
  AtomicFile file(path);
  const auto write = [&](std::string_view bytes) {
    md5_update(&context, bytes.size(), as_bytes(bytes));
    file.write(bytes);
  };
  std::string number = std::to_string(proof.exponent);
  for (const mpz_class& factor : proof.known_factors) number += '/' + factor.get_str();
  write(fmt::format("{}VERSION=2\nHASHSIZE=64\nPOWER={}\nNUMBER=M{}\n", kFirstLine, proof.middles.size(),
                    number));
  write(bytes_of_residue(proof.exponent, proof.last));
  for (const mpz_class& middle : proof.middles) write(bytes_of_residue(proof.exponent, middle));
  file.commit();
  std::array<u8, MD5_DIGEST_SIZE> digest{};
  md5_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

bool starts_like_a_proof(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) &&
         first_bytes(path, kFirstLine.size()) == kFirstLine;
}

Proof read_proof(const std::filesystem::path& path, const std::stop_token& stop) {
  const std::string start = first_bytes(path, kLongestHeading);
  Heading heading(start);
  Proof proof;
  try {
    if (!start.starts_with(kFirstLine)) throw UsageError("line 1 is not PRP PROOF");
    proof = read_heading(heading);
    const u64 size = heading.size() + (proof.middles.size() + 1) * ((proof.exponent + 7) / 8);
    std::error_code error;
    if (std::filesystem::file_size(path, error) != size)
      throw UsageError(fmt::format("its heading calls for {} bytes in all", size));
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{} is no proof that this program can check: {}", path.string(), error.what()));
  }
  const std::string bytes = read_file(path, stop);
  const size_t each = (proof.exponent + 7) / 8;
  const auto residue = [&](size_t index) {
    return residue_of_bytes(std::string_view(bytes).substr(heading.size() + index * each, each));
  };
  proof.last = residue(0);
  for (size_t j = 0; j < proof.middles.size(); ++j) proof.middles[j] = residue(j + 1);
  return proof;
}

}  // namespace mersenne
