// The results.txt of mfaktc and mfakto. Their line for a factor is Prime95's.
#include "core/io/input/results/line_form.h"

namespace mersenne {
namespace {

void add_searched_levels(const LogLine& line, std::string_view low, std::string_view high) {
  if (line.text.find("partially tested") != std::string_view::npos)
    return line.out.pass_over(Omission::UnfinishedLevel);
  line.out.add(claim::NoFactor{line.out.levels(low, high)});
}

constexpr LineForm kMfaktcResults[] = {
    {"*no factor for M# from 2^$ to 2^$",
     [](const LogLine& line) { add_searched_levels(line, line.fields[1], line.fields[2]); }},
    {"*no factor for M# to 2^$", [](const LogLine& line) { add_searched_levels(line, "", line.fields[1]); }},
    // "found 2 factors for M..." sums up the lines above it.
    {"*found *for M# from 2^", pass_over_line<Omission::DepthBesideFactor>},
};

constexpr std::string_view kMfaktcChatter[] = {"M#: # additional factor"};

}  // namespace

const LogDialect kMfaktcLog{kMfaktcResults, {}, kMfaktcChatter};

}  // namespace mersenne
