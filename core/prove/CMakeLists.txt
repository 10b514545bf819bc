mersenne_library(core_base core_check core_system PkgConfig::gmp fmt::fmt Threads::Threads)
