mersenne_library(core_check core_numbers core_system LibArchive::LibArchive ZLIB::ZLIB nlohmann_json::nlohmann_json)
