mersenne_library(core_check core_input core_ledger core_prove TBB::tbb)
