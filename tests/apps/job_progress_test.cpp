#include "apps/runs/job_progress.h"

#include <gtest/gtest.h>

namespace mersenne {
namespace {

TEST(ProgressLine, GivesNoTimeLeftBeforeThereIsAPace) {
  EXPECT_EQ(progress_line({67, 0, 3000, 0, "cuda:0", "stage 2"}),
            "M67 in stage 2, at 0 of 3,000 on cuda:0, setting up");
  EXPECT_EQ(progress_line({67, 1000, 3000, 0.001, "cuda:0", "stage 2"}),
            "M67 in stage 2, at 1,000 of 3,000 on cuda:0, 2.00 s left");
}

}  // namespace
}  // namespace mersenne
