if(WIN32)
  return()  # Linux only: Windows has no man page
endif()
mersenne_test(tests_support apps_all)
add_dependencies(tests_apps_manual manual)
