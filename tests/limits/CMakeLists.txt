# A sanitizer reserves terabytes of addresses, and must be the first library loaded.
if(NOT MERSENNE_SANITIZE)
  mersenne_test(tests_support core_base)
  add_dependencies(tests_limits mersenne-scan tests_limits_shim tests_limits_hung_driver)
endif()
