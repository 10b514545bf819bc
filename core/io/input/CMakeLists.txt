mersenne_library(core_math core_system Boost::headers LibArchive::LibArchive ZLIB::ZLIB BZip2::BZip2 PkgConfig::zstd
                 nlohmann_json::nlohmann_json)
