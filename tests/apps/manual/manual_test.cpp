// The man page and the completion, as the build wrote them.
#include <gmock/gmock.h>

#include "apps/command.h"
#include "tests/support/program.h"

namespace mersenne {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(ManPage, RendersWithoutWarningsAndShowsEveryOptionAndExample) {
  const TemporaryFolder folder;
  if (run_shell(folder, "command -v groff").status != 0) GTEST_SKIP() << "groff is not installed";
  const RunResult page = Process(folder, {"groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=1000n",
                                          program_path().parent_path() / "mersenne-scan.1"})
                             .wait();
  EXPECT_EQ(page.err, "");
  for (const Command& command : all_commands()) {
    for (const std::string& example : command.examples) EXPECT_THAT(page.out, HasSubstr(example));
    for (const OptionGroup& group : command.options) {
      for (const Option& option : group.options) {
        EXPECT_THAT(page.out, testing::AllOf(HasSubstr("--" + option.name), HasSubstr(option.help)));
      }
    }
  }
}

TEST(ManPage, CutsNoWordAtTheEndOfALine) {
  const TemporaryFolder folder;
  if (run_shell(folder, "command -v groff").status != 0) GTEST_SKIP() << "groff is not installed";
  const RunResult page = Process(folder, {"groff", "-man", "-Tutf8", "-P-cbou",
                                          program_path().parent_path() / "mersenne-scan.1"})
                             .wait();
  EXPECT_THAT(page.out,
              testing::AllOf(HasSubstr("--checkpoint-seconds"), testing::Not(HasSubstr("\u2010\n"))));
}

class Completion : public testing::Test {
 protected:
  // What Tab offers for the last of these words.
  Words offered(const Words& words) {
    Words command{"bash", "-c",
                  R"(source "$0"; COMP_WORDS=(mersenne-scan "$@"); COMP_CWORD=$#; _mersenne_scan
                     for reply in "${COMPREPLY[@]}"; do echo "$reply"; done)",
                  program_path().parent_path() / "mersenne-scan.bash"};
    command.insert(command.end(), words.begin(), words.end());
    const RunResult run = Process(folder, command).wait();
    EXPECT_EQ(run.err, "");
    return lines_of(run.out);
  }

  TemporaryFolder folder;
};

TEST_F(Completion, OffersEveryCommandAndItsOwnOptions) {
  const Words commands = offered({""});
  for (const Command& command : all_commands()) {
    EXPECT_THAT(commands, testing::Contains(command.name));
    Words flags;
    for (const OptionGroup& group : command.options) {
      for (const Option& option : group.options) flags.push_back("--" + option.name);
    }
    EXPECT_EQ(offered({command.name, "--"}), flags);
  }
}

TEST_F(Completion, OffersWhatAnOptionTakes) {
  folder.write("my $(list).csv", "");
  EXPECT_THAT(offered({"scan", "--kernel", "m"}), ElementsAre("montgomery"));
  EXPECT_THAT(offered({"scan", "--kernel", "=", "f"}), ElementsAre("fp64"));
  EXPECT_THAT(offered({"scan", "--kernel", "="}), ElementsAre("auto", "fp64", "montgomery"));
  EXPECT_THAT(offered({"scan", "--device", "cpu,o"}), ElementsAre("cpu,opencl"));
  EXPECT_THAT(offered({"scan", "--bits", ""}), IsEmpty());
  EXPECT_THAT(offered({"scan", "--out", "my"}), ElementsAre("my $(list).csv"));
  EXPECT_THAT(offered({"scan", "--no-db", "my"}), ElementsAre("my $(list).csv"));
}

}  // namespace
}  // namespace mersenne
