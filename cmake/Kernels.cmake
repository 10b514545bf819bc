# Compiles device programs and embeds them: as text for OpenCL, a fatbin for CUDA and code objects for HIP.
include(${CMAKE_CURRENT_LIST_DIR}/Toolkits.cmake)

# Gives `target` the C++ function `mersenne::gpu::<function>()`, which lists a Program for each header in `folder`.
function(mersenne_embed_programs target function folder)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  set(built ${PROJECT_BINARY_DIR}/${folder})
  set(inliner ${PROJECT_SOURCE_DIR}/cmake/InlineIncludes.cmake)
  set(CUDA_SUFFIX fatbin)
  set(HIP_SUFFIX hipfb)
  list(LENGTH headers count)

  foreach(header ${headers})
    get_filename_component(name ${header} NAME_WE)
    set(text ${built}/${name}.cl)
    add_custom_command(
      OUTPUT ${text}
      COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSOURCE=${header} -DOUTPUT=${text} -P ${inliner}
      DEPENDS ${PROJECT_SOURCE_DIR}/${header} ${inliner}
      DEPFILE ${text}.d
      COMMENT "Inlining the includes of ${header}" VERBATIM)
    list(APPEND images ${text})
    string(APPEND embeddings "EMBED(${function}_${name}_cl, \"${text}\")\n")
    string(APPEND entries "      {\"${name}\", BYTES(${function}_${name}_cl)")

    foreach(toolkit CUDA HIP)
      if(NOT MERSENNE_WITH_${toolkit})
        string(APPEND entries ", {}")
        continue()
      endif()
      set(suffix ${${toolkit}_SUFFIX})
      set(image ${built}/${name}.${suffix})
      # The text depends on every included file, so its depfile serves here too.
      add_custom_command(
        OUTPUT ${image}
        COMMAND ${${toolkit}_COMPILE} -I${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${header} -o ${image}
        DEPENDS ${text}
        COMMENT "Compiling ${header} for ${toolkit}" VERBATIM)
      list(APPEND images ${image})
      string(APPEND embeddings "EMBED(${function}_${name}_${suffix}, \"${image}\")\n")
      string(APPEND entries ", BYTES(${function}_${name}_${suffix})")
    endforeach()
    string(APPEND entries "},\n")

    file(CONFIGURE OUTPUT ${built}/${name}_on_host.cpp CONTENT "#include \"${header}\"\n")
    list(APPEND host_units ${built}/${name}_on_host.cpp)
  endforeach()

  set(table ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_programs.cpp.in ${table} @ONLY)
  set_source_files_properties(${table} PROPERTIES OBJECT_DEPENDS "${images}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${table})

  # Never built: it puts each program into compile_commands.json, where the linter reads it as host C++.
  if(host_units)
    add_library(${target}_on_host OBJECT EXCLUDE_FROM_ALL ${host_units})
    set_target_properties(${target}_on_host PROPERTIES UNITY_BUILD OFF)
  endif()
endfunction()

# A test program that runs on devices: see tests/gpu/support/device_test.h.
function(mersenne_gpu_test)
  mersenne_test(tests_gpu_support ${ARGN})
  mersenne_read_folder()
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  mersenne_embed_programs(${folder_target} test_programs ${folder}/programs)
  if(WIN32)
    return()
  endif()
  add_test(NAME ${folder_target}.UnderOclgrind
           COMMAND ${PROJECT_SOURCE_DIR}/tests/gpu/support/under-oclgrind.sh $<TARGET_FILE:${folder_target}>)
  set_tests_properties(${folder_target}.UnderOclgrind PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
