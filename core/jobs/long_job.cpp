#include "core/jobs/long_job.h"

#include "core/squaring/gmp_squarer.h"

namespace mersenne {

void run_with_gmp(LongJob& job, const RunContext& context) {
  GmpSquaringDevice gmp;
  if (job.begin(context)) job.run_on(gmp, context);  // GMP declines nothing
  job.finish(context);
}

}  // namespace mersenne
