mersenne_library(core_base core_check core_system PkgConfig::gmp ZLIB::ZLIB fmt::fmt Threads::Threads)
