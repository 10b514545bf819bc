mersenne_test(tests_support apps_all)
add_dependencies(tests_apps mersenne-scan)
