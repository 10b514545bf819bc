mersenne_library(core_scan core_prove core_check core_input core_system nlohmann_json::nlohmann_json ZLIB::ZLIB)
