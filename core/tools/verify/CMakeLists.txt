mersenne_library(core_search_check core_io_input core_ledger core_primality TBB::tbb)
