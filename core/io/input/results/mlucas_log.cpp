// The lines that Mlucas and its trial factoring program, Mfactor, write between those of JSON. Mfactor names
// its exponent only at the end of a run, below the factors.
#include "core/io/input/results/line_form.h"
#include "core/io/input/results/reported_test.h"

namespace mersenne {
namespace {

void hold_factor(const LogLine& line) {
  line.memory->factors.push_back({std::string(line.fields[0]), line.out.line()});
}

// Its range of k is not taken: a run may cover only some classes of k, and the line does not say of how many.
void read_end_of_run(const LogLine& line) {
  for (HeldLine& factor : line.memory->factors) {
    // Another is from a run that was stopped.
    if (has_form_of_factor(factor.text, line.out.exponent())) {
      line.out.add_factor(factor.text);
    } else {
      line.memory->lost_factors.push_back(std::move(factor));
    }
  }
  line.memory->factors.clear();
  line.out.pass_over(line.out.has_factor() ? Omission::DepthBesideFactor : Omission::Chatter, line.text);
}

constexpr LineForm kMlucasResults[] = {
    {"M(#) has # factors in range", read_end_of_run},
    {"M# is a *MERSENNE PRIME",
     [](const LogLine& line) { line.out.add(claim::Test{Status::ProbablePrime}); }},
};

constexpr LineForm kMlucasOtherLines[] = {
    {"Factor found: q = # = 2^(", pass_over_line<Omission::OtherNumber>},  // of a Fermat number
    {"Factor found: q = #", hold_factor},
    {"Composite Factor found: q = #", hold_factor},
    {"Factor: q = #", hold_factor},
};

constexpr std::string_view kMlucasChatter[] = {"Searching in the interval",
                                               "Each of *passes will consist",
                                               "Resuming execution with pass",
                                               "Factor divisible by previously-found",
                                               "M# mod 2^#",
                                               "Please send e-mail"};

}  // namespace

const LogDialect kMlucasLog{kMlucasResults, kMlucasOtherLines, kMlucasChatter};

}  // namespace mersenne
