if(WIN32)
  return()  # Linux only: these set rlimits and preload a library
endif()
# A sanitizer reserves terabytes of addresses, and must be the first library loaded.
if(NOT MERSENNE_SANITIZE)
  mersenne_test(tests_support core_base)
  add_dependencies(tests_limits mersenne-scan tests_limits_shim tests_limits_hung_driver)
endif()
