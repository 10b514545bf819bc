mersenne_test(core_scanner tests_support)
# exact_check_test.cpp injects faults into these.
foreach(function mul tdiv_q_2exp add sub)
  target_link_options(tests_core_squaring PRIVATE LINKER:--wrap=__gmpz_${function})
endforeach()
