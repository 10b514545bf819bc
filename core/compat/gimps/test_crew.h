// Primality tests take from microseconds to weeks. So each thread takes its next one from the queue as it
// is by then, and a device that is free picks up a line that was added while the others are still busy.
#pragma once

#include <functional>

#include "core/compat/gimps/work_folder.h"

namespace mersenne::gimps {

// Runs the tests at the head of the queue, `tests_at_once(first_exponent)` at a time, up to a line of
// factoring or one that needs other devices. `test` must finish its line or throw.
void run_leading_tests(WorkFolder& folder, u64 first_exponent,
                       const std::function<unsigned(u64 exponent)>& tests_at_once,
                       const std::function<void(const Assignment&)>& test);

}  // namespace mersenne::gimps
