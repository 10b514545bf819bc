mersenne_test(core_tools_verify tests_support)
target_link_options(tests_core_tools_verify PRIVATE LINKER:--wrap=__gmpz_powm_ui)  # see short_long_test.cpp
