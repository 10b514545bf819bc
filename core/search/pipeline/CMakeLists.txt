mersenne_library(core_devices core_search_check core_io_input core_ledger core_math core_search core_system TBB::tbb)
