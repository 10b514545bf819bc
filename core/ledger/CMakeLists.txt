mersenne_library(core_check core_system SQLite::SQLite3 TBB::tbb ZLIB::ZLIB)
