#include "core/compat/gimps/assignment.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/checksum.h"
#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/compat/gimps/text.h"
#include "core/factoring/pm1/pm1_job.h"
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
  // Any other name that is no exponent is the user's own remark.
  const std::string_view number = first.substr(first.starts_with('M') || first.starts_with('m') ? 1 : 0);
  const bool is_name = number.find_first_not_of("0123456789") != std::string_view::npos;
  // In Test=1277x,61,1 it is a mistyped exponent.
  const size_t least_fields = consists_of(number.substr(0, 1), "0123456789") ? 4 : 2;
  if (real || first == "0" || (is_name && fields.size() >= least_fields)) fields.erase(fields.begin());
  return std::string(real ? first : "");
}

void read_factor_line(const Fields& fields, Assignment& work) {
  if (fields.size() != 3) throw UsageError("it is not Factor=[AID,]p,lo,hi");
  work.exponent = prime_exponent(fields[0]);
  work.low_bits = whole_number(fields[1], "the lower bit level", kCandidateBits);
  work.high_bits = whole_number(fields[2], "the upper bit level", kCandidateBits);
  if (work.low_bits >= work.high_bits) throw UsageError("the upper bit level is not above the lower");
}

double fraction(std::string_view field, std::string_view meaning) {
  double value = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (error != std::errc{} || end != field.data() + field.size() || std::isnan(value) || value < 0 ||
      value >= 1e6)
    throw UsageError(fmt::format("{} is not a number", meaning));
  return value;
}

Pm1Bounds bounds_of(std::string_view b1, std::string_view b2) {
  const u64 first = whole_number(b1, "B1", kLargestB1);
  if (first == 0) throw UsageError("B1 is 0");
  return {first, std::max(first, whole_number(b2, "B2", kLargestB2))};
}

// Takes "B1=...,B2=...;", or one of the two, off the front.
std::string_view take_bounds_prefix(std::string_view& text, Assignment& work) {
  const auto names = [](std::string_view field, std::string_view bound) {
    return equals_in_any_case(field.substr(0, 3), bound);
  };
  const size_t end = text.find(';');
  const bool has_b1 = names(text, "B1=");
  if (!(has_b1 || names(text, "B2=")) || end == std::string_view::npos) return {};
  const Fields fields = split_fields(text.substr(0, end));
  const bool has_b2 = names(fields.back(), "B2=");
  if (fields.size() != (has_b1 && has_b2 ? 2 : 1))
    throw UsageError("its bounds are not B1=N,B2=N; or one of the two");
  const std::string_view b2 = has_b2 ? trimmed(fields.back().substr(3)) : "0";
  work.bounds = bounds_of(has_b1 ? trimmed(fields[0].substr(3)) : "1", b2);
  if (!has_b1) work.bounds->b1 = 0;
  const std::string_view prefix = text.substr(0, end + 1);
  text = trimmed(text.substr(end + 1));
  return prefix;
}

// Takes "1,2,p,-1", or a bare p.
void take_number(Fields& fields, Assignment& work) {
  const bool is_bare = fields.size() == 1;
  if (!is_bare && (fields.size() < 4 || fields[0] != "1" || fields[1] != "2" || fields[3] != "-1"))
    throw UsageError("the number is not 2^p - 1, as 1,2,p,-1");
  work.exponent = prime_exponent(fields[is_bare ? 0 : 2]);
  fields.erase(fields.begin(), fields.begin() + (is_bare ? 1 : 4));
}

void read_test_line(const Fields& fields, Assignment& work, ParsedLine& parsed) {
  if (fields.empty() || fields.size() > 3) throw UsageError("it is not Test=[AID,]p[,bits,pm1_done]");
  work.exponent = prime_exponent(fields[0]);
  if (fields.size() > 1) work.searched_bits = fraction(fields[1], "the bit level");
  if (fields.size() < 3 || fraction(fields[2], "pm1_done") != 0) return;
  work.tests_saved = work.type == WorkType::Test ? 2 : 1;
  parsed.pm1_field = fields[2];
  parsed.pm1_done = "1";
}

void read_prp_line(const Fields& fields, Assignment& work, ParsedLine& parsed) {
  if (fields.size() > 4 || fields.size() % 2 != 0)
    throw UsageError(R"(it is not PRP=[AID,]1,2,p,-1[,bits,saved[,base,type]][,"factors"])");
  work.residue_type = work.known_factors.empty() ? 1 : 5;
  if (fields.empty()) return;
  work.searched_bits = fraction(fields[0], "the bit level");
  work.tests_saved = fraction(fields[1], "the number of tests saved");
  parsed.pm1_field = fields[1];
  parsed.pm1_done = "0";
  if (fields.size() < 4) return;
  if (fields[2] != "3") throw UsageError("only base 3 can be run");
  if (fields[3] != "1" && fields[3] != "5" && (fields[3] != "4" || !work.known_factors.empty()))
    throw UsageError("only residue types 1 and 5 can be run, and type 4 without known factors");
  work.residue_type = fields[3].front() - '0';
}

void read_after_number(const Fields& fields, Assignment& work) {
  if (work.type == WorkType::Pminus1) {
    if (fields.size() < 2 || fields.size() > 4)
      throw UsageError(R"(it is not Pminus1=[AID,]1,2,p,-1,B1,B2[,bits[,B2start]][,"factors"])");
    work.bounds = bounds_of(fields[0], fields[1]);
  } else if (work.type == WorkType::Pfactor) {
    if (fields.size() != 2 && !fields.empty())
      throw UsageError(R"(it is not PFactor=[AID,]1,2,p,-1,bits,saved[,"factors"])");
    work.searched_bits = fields.empty() ? 0 : fraction(fields[0], "the bit level");
    work.tests_saved = std::max(1.0, fields.empty() ? 0 : fraction(fields[1], "the number of tests saved"));
  } else {
    if (fields.size() != 1) throw UsageError("it is not Cert=[AID,]1,2,p,-1,squarings");
    work.squarings = whole_number(fields[0], "the number of squarings", work.exponent);
  }
}

// Takes the quoted list off the end of a PRP line.
std::vector<mpz_class> take_known_factors(std::string_view& values) {
  const size_t quote = values.find('"');
  if (quote == std::string_view::npos) return {};
  if (values.ends_with(',')) values = trimmed(values.substr(0, values.size() - 1));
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
  using enum WorkType;
  constexpr std::pair<std::string_view, WorkType> kTypes[] = {
      {"Factor", Factor}, {"Test", Test},       {"DoubleCheck", DoubleCheck}, {"PRP", Prp},
      {"PRPDC", Prp},     {"Pminus1", Pminus1}, {"PFactor", Pfactor},         {"Cert", Cert}};
  for (const auto& [name, type] : kTypes) {
    if (equals_in_any_case(keyword, name)) return type;
  }
  throw UsageError(
      "only Factor=, Pminus1=, PFactor=, Test=, DoubleCheck=, PRP=, PRPDC= and Cert= lines can be run");
}

ParsedLine read_assignment(std::string_view text) {
  ParsedLine parsed;
  Assignment& work = parsed.assignment.emplace();
  parsed.pm1_prefix = take_bounds_prefix(text, work);
  const size_t equals = text.find('=');
  work.type = work_type(equals == std::string_view::npos ? "" : trimmed(text.substr(0, equals)));
  std::string_view values = text.substr(equals + 1);
  if (work.type >= WorkType::Prp && work.type != WorkType::Cert)
    work.known_factors = take_known_factors(values);
  Fields fields = split_fields(values);
  work.aid = take_aid(fields);
  if (work.type == WorkType::Factor) {
    read_factor_line(fields, work);
    parsed.low_bits = fields[1];
    return parsed;
  }
  if (work.type < WorkType::Prp) {
    read_test_line(fields, work, parsed);
  } else {
    take_number(fields, work);
    work.type == WorkType::Prp ? read_prp_line(fields, work, parsed) : read_after_number(fields, work);
  }
  validate(work.test_request());
  return parsed;
}

}  // namespace

std::string Assignment::key() const {
  constexpr const char* kKeywords[] = {"Factor", "Test", "DoubleCheck", "PRP", "Pminus1", "PFactor", "Cert"};
  std::string text = fmt::format("{},{},{},{},{},{}", kKeywords[static_cast<size_t>(type)], aid, exponent,
                                 low_bits, high_bits, residue_type);
  for (const mpz_class& factor : known_factors) text += "," + factor.get_str();
  if (bounds && !is_test()) text += fmt::format(",B1={},B2={}", bounds->b1, bounds->b2);
  if (type == WorkType::Cert) text += fmt::format(",{}", squarings);
  return text;
}

TestRequest Assignment::test_request() const {
  return {.exponent = exponent,
          .method = type >= WorkType::Prp ? TestMethod::Prp : TestMethod::LucasLehmer,
          .known_factors = known_factors,
          .reports_root = residue_type == 4,
          .assignment = aid.empty() ? 0 : u64{1} << 32 | crc32_of(lower_case(aid))};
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
