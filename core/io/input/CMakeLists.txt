mersenne_library(core_math core_system LibArchive::LibArchive ZLIB::ZLIB nlohmann_json::nlohmann_json)
