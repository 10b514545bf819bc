if(WIN32)
  return()  # tests/full/wine.sh has the Linux build of these tests run the Windows program
endif()
mersenne_test(tests_support apps_all)
add_dependencies(tests_apps mersenne-scan)
