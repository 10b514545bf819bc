mersenne_library(core_math core_system Iconv::Iconv LibArchive::LibArchive ZLIB::ZLIB nlohmann_json::nlohmann_json)
