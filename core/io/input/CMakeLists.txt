mersenne_library(core_math core_system Iconv::Iconv LibArchive::LibArchive ZLIB::ZLIB BZip2::BZip2 PkgConfig::zstd
                 nlohmann_json::nlohmann_json)
