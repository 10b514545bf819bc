mersenne_library(PkgConfig::gmp fmt::fmt Threads::Threads ZLIB::ZLIB)
