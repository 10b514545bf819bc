// A save that is under way on another node, or that a power cut has ended.

#include "tests/core/ledger/unfinished_save.h"

namespace mersenne {
namespace {

TEST_F(UnfinishedSave, IsLeftToItsWriterAndTheLastSaveIsRead) {
  half_save();
  const std::string before = both_files();
  EXPECT_TRUE(contents_of(path_) == saved_);
  EXPECT_TRUE(both_files() == before);
  run("COMMIT");
  EXPECT_EQ(contents_of(path_).size(), 2047);
  EXPECT_EQ(notices_.text(), "");
}

TEST_F(UnfinishedSave, MendsAFirstSectorThatIsTorn) {
  half_save();
  for (const auto& [first, filling] : {std::pair{0, '\0'}, {0, '\xA5'}, {16, '\x10'}, {64, '\0'}}) {
    SCOPED_TRACE(first);
    const auto cut =
        after_power_cut(folder_.read("work.db").replace(first, 512 - first, 512 - first, filling));
    EXPECT_TRUE(looks_like_ledger(cut));
    EXPECT_TRUE(contents_of(cut) == saved_);
    EXPECT_FALSE(Ledger(cut, notices_.context()).look_up(600'000).empty());
    EXPECT_FALSE(folder_.has("cut.db-journal"));
    EXPECT_TRUE(contents_of(cut) == saved_);
  }
  EXPECT_EQ(notices_.text(), "");
}

TEST_F(UnfinishedSave, IsNotPlayedIntoAnotherFile) {
  half_save();
  const auto cut = after_power_cut("exponent\n31\n");
  EXPECT_THROW(Ledger(cut, notices_.context()), UsageError);
  EXPECT_EQ(folder_.read("cut.db"), "exponent\n31\n");
}

}  // namespace
}  // namespace mersenne
