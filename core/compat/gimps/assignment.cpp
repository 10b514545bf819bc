#include "core/compat/gimps/assignment.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/base/errors.h"
#include "core/compat/gimps/text.h"
#include "core/io/input/cells.h"
#include "core/math/factors.h"
#include "core/math/k_range.h"

namespace mersenne::gimps {
namespace {

using Fields = std::vector<std::string_view>;

std::string_view without_comment(std::string_view line) {
  return trimmed(line.substr(0, std::min({line.find("//"), line.find("\\\\"), line.find('#')})));
}

Fields split_fields(std::string_view text) {
  Fields fields;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    fields.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  if (fields.back().empty()) fields.pop_back();
  return fields;
}

bool consists_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

u64 whole_number(std::string_view field, std::string_view meaning, u64 most) {
  u64 value = 0;
  const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
  if (error != std::errc{} || end != field.end() || value > most) {
    throw UsageError(fmt::format("{} is not a whole number up to {}", meaning, most));
  }
  return value;
}

u64 prime_exponent(std::string_view field) {
  if (field.starts_with('M') || field.starts_with('m')) field.remove_prefix(1);
  const u64 exponent = whole_number(field, "the exponent", kExponentLimit - 1);
  if (!is_prime_by_gmp(exponent)) throw UsageError(fmt::format("the exponent {} is not prime", exponent));
  return exponent;
}

std::string take_aid(Fields& fields) {
  if (fields.empty()) return {};
  const std::string_view first = fields.front();
  const bool real = first.size() == 32 && consists_of(first, "0123456789ABCDEFabcdef");
  if (real || first == "0" || equals_in_any_case(first, "N/A")) fields.erase(fields.begin());
  return std::string(real ? first : "");
}

void read_factor_line(const Fields& fields, Assignment& work) {
  if (fields.size() != 3) throw UsageError("it is not Factor=[AID,]p,lo,hi");
  work.exponent = prime_exponent(fields[0]);
  work.low_bits = whole_number(fields[1], "the lower bit level", kCandidateBits);
  work.high_bits = whole_number(fields[2], "the upper bit level", kCandidateBits);
  if (work.low_bits >= work.high_bits) throw UsageError("the upper bit level is not above the lower");
}

void read_test_line(const Fields& fields, Assignment& work) {
  const auto is_number = [](std::string_view field) { return consists_of(field, "0123456789."); };
  if (fields.empty() || fields.size() > 3 || !std::all_of(fields.begin() + 1, fields.end(), is_number)) {
    throw UsageError("it is not Test=[AID,]p[,bits,pm1_done]");
  }
  work.exponent = prime_exponent(fields[0]);
}

void read_prp_line(const Fields& fields, Assignment& work) {
  if (fields.size() < 4 || fields.size() > 8 || fields.size() % 2 != 0) {
    throw UsageError(R"(it is not PRP=[AID,]1,2,p,-1[,bits,saved[,base,type]][,"factors"])");
  }
  if (fields[0] != "1" || fields[1] != "2" || fields[3] != "-1")
    throw UsageError("the number is not 2^p - 1");
  work.exponent = prime_exponent(fields[2]);
  work.residue_type = work.known_factors.empty() ? 1 : 5;
  if (fields.size() < 8) return;
  if (fields[6] != "3") throw UsageError("only base 3 can be run");
  if (fields[7] == "5") work.residue_type = 5;
  if (fields[7] != std::to_string(work.residue_type)) {
    throw UsageError("only residue type 5 can be run, and type 1 without known factors");
  }
}

// Takes the quoted list off the end of a PRP line.
std::vector<mpz_class> take_known_factors(std::string_view& values) {
  const size_t quote = values.find('"');
  if (quote == std::string_view::npos) return {};
  if (values.find('"', quote + 1) != values.size() - 1)
    throw UsageError("the quoted factors do not end the line");
  std::vector<mpz_class> factors;
  for (const std::string_view field : split_fields(values.substr(quote + 1, values.size() - quote - 2))) {
    if (!consists_of(field, "0123456789")) throw UsageError("a known factor is not a whole number");
    factors.emplace_back(std::string(field), 10);
  }
  values = values.substr(0, quote);
  return factors;
}

WorkType work_type(std::string_view keyword) {
  if (equals_in_any_case(keyword, "Factor")) return WorkType::Factor;
  if (equals_in_any_case(keyword, "Test")) return WorkType::Test;
  if (equals_in_any_case(keyword, "DoubleCheck")) return WorkType::DoubleCheck;
  if (equals_in_any_case(keyword, "PRP")) return WorkType::Prp;
  throw UsageError("only Factor=, Test=, DoubleCheck= and PRP= lines can be run");
}

ParsedLine read_assignment(std::string_view text) {
  const size_t equals = text.find('=');
  Assignment work{.type = work_type(equals == std::string_view::npos ? "" : trimmed(text.substr(0, equals)))};
  std::string_view values = text.substr(equals + 1);
  if (work.type == WorkType::Prp) work.known_factors = take_known_factors(values);
  Fields fields = split_fields(values);
  work.aid = take_aid(fields);
  if (work.type == WorkType::Factor) {
    read_factor_line(fields, work);
    return {.assignment = work, .low_bits = fields[1]};
  }
  (work.type == WorkType::Prp ? read_prp_line : read_test_line)(fields, work);
  validate(work.proof_request());
  return {.assignment = work};
}

}  // namespace

std::string Assignment::key() const {
  constexpr const char* kKeywords[] = {"Factor", "Test", "DoubleCheck", "PRP"};
  std::string text = fmt::format("{},{},{},{},{},{}", kKeywords[static_cast<size_t>(type)], aid, exponent,
                                 low_bits, high_bits, residue_type);
  for (const mpz_class& factor : known_factors) text += "," + factor.get_str();
  return text;
}

ProofRequest Assignment::proof_request() const {
  return {exponent, type == WorkType::Prp ? ProofMethod::Prp : ProofMethod::LucasLehmer, known_factors};
}

ParsedLine parse_work_line(std::string_view line) {
  const std::string_view text = without_comment(bare_line(line));
  if (text.empty() || text.starts_with('[')) return {};
  try {
    return read_assignment(text);
  } catch (const UsageError& error) {
    return {.problem = error.what()};
  }
}

}  // namespace mersenne::gimps
