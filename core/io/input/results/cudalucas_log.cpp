// The results.txt of CUDALucas, whose lines clLucas and the first gpuowl also wrote, and of CUDAPm1, whose
// line for a factor is Prime95's.
#include "core/io/input/results/line_form.h"
#include "core/io/input/results/reported_test.h"

namespace mersenne {
namespace {

constexpr LineForm kCudaLucasResults[] = {
    {"M( # )C, 0x$",
     [](const LogLine& line) {
       line.out.add(claim_of({.method = claim::Test::Method::LucasLehmer, .residue = line.fields[1]}));
     }},
    {"M( # )P,",
     [](const LogLine& line) {
       line.out.add(claim::Test{Status::Prime, claim::Test::Method::LucasLehmer});
     }},
    {"M# found no factor (P-1,", read_pm1_words},
};

// On its screen, CUDAPm1 names a B2 after stage 1 too.
constexpr std::string_view kCudaLucasChatter[] = {"M# Stage # found no factor"};

}  // namespace

const LogDialect kCudaLucasLog{kCudaLucasResults, {}, kCudaLucasChatter};

}  // namespace mersenne
