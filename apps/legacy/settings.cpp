#include "apps/legacy/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/io/input/text/typed_number.h"
#include "core/system/machine.h"

namespace mersenne {
namespace {

constexpr u64 kDefaultDivisorModeK = 64;

// The first of these flags that is given.
std::optional<std::string> first_given(const Arguments& flags, const std::vector<std::string>& names) {
  const auto given = std::find_if(names.begin(), names.end(), [&](auto& name) { return flags.has(name); });
  return given == names.end() ? std::nullopt : flags.text(*given);
}

Placement stage_device(const Arguments& flags, const std::vector<std::string>& names) {
  const std::string device = first_given(flags, names).value_or("gpu");
  if (device == "cpu") return Placement::Cpu;
  return device == "gpu" ? Placement::Gpu : Placement::Hybrid;
}

std::optional<UInt256> k_flag(const Arguments& flags, const std::string& name) {
  const auto text = flags.text(name);
  return text ? std::optional(parse_number(*text, "--" + name)) : std::nullopt;
}

KRange k_range_from(const Arguments& flags, std::string_view mode) {
  const UInt256 first = std::max<UInt256>(1, k_flag(flags, "min-k").value_or(1));
  const auto max_k = k_flag(flags, "max-k");
  const auto residue_max_k = k_flag(flags, "residue-max-k");
  const auto divisor_mode_k = k_flag(flags, "divisor-cycles-limit");
  if (mode == "divisor") return {1, divisor_mode_k.value_or(kDefaultDivisorModeK)};

  const bool by_residue_flag = residue_max_k && (mode == "residue" || !max_k);
  const UInt256 last = by_residue_flag ? *residue_max_k : max_k.value_or(kDefaultLastK);
  if (last < first) {
    throw UsageError(fmt::format("{} is {}, which is below --min-k, {}",
                                 by_residue_flag ? "--residue-max-k" : "--max-k", last.to_string(),
                                 first.to_string()));
  }
  return {first, last};
}

double parse_share(std::string_view text, std::string_view flag) {
  double share = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), share).ptr;
  const bool valid = end == text.data() + text.size() && share >= 0 && share <= 1;
  if (!valid) throw UsageError(fmt::format("{}: '{}' is not a share from 0 to 1, such as 0.6", flag, text));
  return share;
}

SkipFilters filters_from(const Arguments& flags, const RunContext& context) {
  SkipFilters filters;
  if (const auto text = flags.text("zero-hard")) filters.zero_hard = {parse_share(*text, "--zero-hard")};
  if (const auto text = flags.text("zero-conj")) {
    const std::vector<std::string> parts = split_at(':', *text);
    if (parts.size() != 2)
      throw UsageError(fmt::format("--zero-conj: '{}' is not F:R, such as 0.6:5", *text));
    filters.zero_conjunction = {parse_share(parts[0], "--zero-conj"), parse_u64(parts[1], "--zero-conj")};
  }
  if (const auto path = flags.text("rle-blacklist"))
    filters.blacklist = read_run_length_blacklist(*path, context);
  filters.largest_blacklisted = flags.number("rle-hard-max").value_or(filters.largest_blacklisted);
  filters.blacklist_only_last_7 = flags.text("rle-only-last7") != "false";
  return filters;
}

// Scripts look for the results under the original's name, which spells out its settings.
std::string results_name(const Arguments& flags, const LegacySettings& settings) {
  const auto word = [&](const char* name, const char* usual) { return flags.text(name).value_or(usual); };
  const auto number = [&](const char* name, u64 usual) { return flags.number(name).value_or(usual); };
  const auto on_off = [](bool on) { return on ? "on" : "off"; };
  const std::string name = fmt::format(
      "even_perfect_bit_scan_inc-{}_thr-{}_blk-{}_mers-{}_mersdev-{}_ntt-{}_red-{}_primesdev-{}_order-{}_"
      "orderdev-{}_gcd-{}_gputh-{}_llslice-{}_scanb-{}_warm-{}.csv",
      word("increment", "add"), settings.threads, settings.mode == "bydivisor" ? 1 : number("block-size", 1),
      settings.mode == "residue" ? "incremental" : settings.mode, word("mersenne-device", "gpu"),
      word("ntt", "reference"), word("mod-reduction", "auto"), word("primes-device", "gpu"),
      on_off(settings.confirm_order), word("order-device", "gpu"), on_off(flags.has("gcd-filter")),
      number("gpu-prime-threads", 1), number("ll-slice", 32), number("gpu-scan-batch", 2'097'152),
      number("order-warmup-limit", 5'000'000));
  const std::string prefix = word("results-prefix", "");
  return prefix.empty() ? name : prefix + '_' + name;
}

}  // namespace

LegacySettings legacy_settings_from(const Arguments& flags, const RunContext& context) {
  const std::string mode = flags.text("mersenne").value_or("incremental");
  LegacySettings settings{
      .first_exponent = flags.number("prime", 0, kExponentLimit - 1),
      .last_exponent = flags.number("max-prime"),
      .exponent_file = flags.text("filter-p"),
      .exponent_column = flags.text("column").value_or(""),
      .bit_increment = flags.text("increment") == "bit",
      .filters = filters_from(flags, context),
      .mode = mode,
      .k_range = k_range_from(flags, mode),
      .confirm_order = flags.text("use-orders") == "true",
      .test = flags.has("test"),
      .search_device =
          stage_device(flags, {"mersenne-device", mode == "lucas" ? "lucas" : "bydivisor-montgomery-device",
                               "bydivisor-montgomery-device", "bydivisor-deltas-device", "lucas"}),
      .primality_device = stage_device(flags, {"primes-device"}),
      .order_device = stage_device(flags, {"order-device"}),
      .cycle_device = stage_device(flags, {"divisor-cycles-device"}),
      .threads = flags.number("threads", 1).value_or(usable_cores()),
      .cycle_table = flags.text("divisor-cycles").value_or("divisor_cycles.bin")};
  settings.results_path =
      std::filesystem::path(flags.text("results-dir").value_or("")) / results_name(flags, settings);
  flags.number("bydivisor-special-range");  // refuses what is no whole number
  return settings;
}

}  // namespace mersenne
