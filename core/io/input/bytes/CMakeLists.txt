mersenne_library(core_io_input_text core_system Boost::headers LibArchive::LibArchive ZLIB::ZLIB BZip2::BZip2
                 PkgConfig::zstd)
