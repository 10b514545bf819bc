mersenne_library(core_check core_input core_ledger core_numbers core_search core_system TBB::tbb)
