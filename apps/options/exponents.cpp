#include "apps/options/exponents.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "apps/options/interval.h"
#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/io/input/text/typed_number.h"

namespace mersenne {

Option column_option(std::string_view values) {
  return {"column", std::string(values),
          "The column of FILE (N from 1) that holds the exponents, where that is not clear."};
}

OptionGroup exponent_options() {
  return {"Exponents",
          {{.name = "range", .value = "A:B", .help = "Every prime from A to B.", .list = true},
           {.name = "exponents", .value = "P,Q,...", .help = "These exponents.", .list = true},
           column_option(),
           {"keep-factored", "", "In a file of results, also take the exponents that have a factor."}}};
}

bool names_exponents(const Arguments& arguments) {
  return !arguments.operands().empty() || arguments.has("range") || arguments.has("exponents") ||
         arguments.has("column");
}

std::unique_ptr<ExponentSource> exponents_from(const Arguments& arguments, const Depth& depth,
                                               const RunContext& context) {
  const std::vector<std::string>& files = arguments.operands();
  if (files.empty() && arguments.has("column")) throw UsageError("--column needs a FILE to read");
  if (std::count(files.begin(), files.end(), "-") > 1) throw UsageError("standard input (-) is given twice");

  std::vector<std::unique_ptr<ExponentSource>> sources;
  sources.reserve(files.size());
  for (const std::string& file : files) {
    std::error_code error;
    if (!file.empty() && file.find_first_not_of("0123456789,") == std::string::npos &&
        !std::filesystem::exists(file, error)) {
      throw UsageError(fmt::format("there is no file {0}; for exponents, write --exponents {0}", file));
    }
    sources.push_back(exponents_from_file(file, arguments.text("column").value_or(""), context,
                                          arguments.has("keep-factored") || arguments.has("cofactor")));
  }
  u64 largest = 0;
  if (const auto ranges = arguments.text("range")) {
    for (const std::string& text : split_at(',', *ranges)) {
      const ExponentRange range = parse_exponent_range(text);
      largest = std::max(largest, range.last);
      sources.push_back(exponents_from_range(range.first, range.last));
    }
  }
  if (const auto list = arguments.text("exponents")) {
    std::vector<u64> exponents;
    for (const std::string& text : split_at(',', *list)) {
      largest = std::max(largest, exponents.emplace_back(parse_exponent(text, "--exponents")));
    }
    sources.push_back(exponents_from_list(std::move(exponents)));
  }
  if (sources.empty())
    throw UsageError("no exponents: give a FILE, - for standard input, --range or --exponents");
  if (largest >= 2) depth.range_for(largest);
  return sources.size() == 1 ? std::move(sources.front()) : exponents_from_each(std::move(sources));
}

std::unique_ptr<ExponentSource> numbers_and_exponents_from(const Arguments& arguments,
                                                           const RunContext& context) {
  std::vector<u64> exponents;
  std::vector<std::string> files;
  for (const std::string& operand : arguments.operands()) {
    std::error_code error;
    const bool is_digits = operand.find_first_not_of("0123456789") == std::string::npos;
    const bool is_a_name = operand.find_first_of("./") != std::string::npos &&
                           operand.find_first_not_of("0123456789.,_^+-eEkKmMgGtT") != std::string::npos;
    if (!is_digits && (operand == "-" || is_a_name || std::filesystem::exists(operand, error))) {
      files.push_back(operand);
    } else {
      exponents.push_back(parse_exponent(operand, "exponent"));
    }
  }
  const Arguments rest = arguments.with_operands(std::move(files));
  if (exponents.empty()) return exponents_from(rest, Depth(), context);
  std::vector<std::unique_ptr<ExponentSource>> sources;
  sources.push_back(exponents_from_list(std::move(exponents)));
  if (names_exponents(rest)) sources.push_back(exponents_from(rest, Depth(), context));
  return exponents_from_each(std::move(sources));
}

std::vector<u64> exponent_list_from(const Arguments& arguments, const RunContext& context) {
  constexpr size_t kMostExponents = 10'000'000;
  const std::unique_ptr<ExponentSource> source = numbers_and_exponents_from(arguments, context);
  std::vector<u64> exponents;
  std::vector<InputExponent> batch(4096);
  while (const size_t count = source->read(batch)) {
    for (const InputExponent& row : std::span(batch).first(count)) exponents.push_back(row.exponent);
    if (exponents.size() > kMostExponents)
      throw UsageError("this command takes at most 10 million exponents");
  }
  return exponents;
}

}  // namespace mersenne
