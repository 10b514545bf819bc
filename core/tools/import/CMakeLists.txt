mersenne_library(core_io_input core_ledger TBB::tbb)
