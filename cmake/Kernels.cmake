# Compiles device programs and embeds them: as text for OpenCL, a fatbin for CUDA and code objects for HIP.
include(${CMAKE_CURRENT_LIST_DIR}/Toolkits.cmake)

# The lines of kernels/squaring/tile_shapes.h that are for this program, each as its numbers joined by commas.
function(mersenne_tile_shapes result name)
  set(table ${PROJECT_SOURCE_DIR}/kernels/squaring/tile_shapes.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
  file(STRINGS ${table} lines REGEX "^TILE\\(${name},")
  list(TRANSFORM lines REPLACE "^TILE\\(${name},|[ )]" "")
  set(${result} ${lines} PARENT_SCOPE)
endfunction()

# Compiles `header` with these definitions as the program `program`, and adds it to the caller's lists.
macro(mersenne_add_program program warps)
  set(definitions ${ARGN})
  list(TRANSFORM definitions PREPEND -D OUTPUT_VARIABLE flags)
  string(APPEND entries "      {\"${program}\", BYTES(${function}_${name}_cl)")
  foreach(toolkit CUDA HIP)
    if(NOT MERSENNE_WITH_${toolkit})
      string(APPEND entries ", {}")
      continue()
    endif()
    set(suffix ${${toolkit}_SUFFIX})
    set(image ${built}/${program}.${suffix})
    # The text depends on every included file, so its depfile serves here too.
    add_custom_command(
      OUTPUT ${image}
      COMMAND ${${toolkit}_COMPILE} ${flags} -I${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${header} -o ${image}
      DEPENDS ${text}
      COMMENT "Compiling ${program} for ${toolkit}" VERBATIM)
    list(APPEND images ${image})
    string(APPEND embeddings "EMBED(${function}_${program}_${suffix}, \"${image}\")\n")
    string(APPEND entries ", BYTES(${function}_${program}_${suffix})")
  endforeach()
  set(defines "")
  foreach(definition ${definitions})
    string(REPLACE "=" " " definition ${definition})
    string(APPEND defines "#define ${definition}\n")
  endforeach()
  string(APPEND entries ", R\"(${defines})\", ${warps}},\n")
  math(EXPR count "${count} + 1")
endmacro()

# Gives `target` the C++ function `mersenne::gpu::<function>()`, which lists a Program for each header in `folder`.
# A header with shapes of tile gives one for each, named for its radices: fp64_rows_16_16_8_1.
function(mersenne_embed_programs target function folder)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  set(built ${PROJECT_BINARY_DIR}/${folder})
  set(inliner ${PROJECT_SOURCE_DIR}/cmake/InlineIncludes.cmake)
  set(CUDA_SUFFIX fatbin)
  set(HIP_SUFFIX hipfb)
  set(shape_names TILE_OUTER TILE_FIRST TILE_SECOND TILE_THIRD TILE_POINTS_HELD TILE_THREADS TILE_GROUPS)
  set(count 0)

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

    mersenne_tile_shapes(shapes ${name})
    if(NOT shapes)
      mersenne_add_program(${name} 0)
    endif()
    foreach(shape ${shapes})
      string(REPLACE "," ";" numbers ${shape})
      set(shape_definitions "")
      foreach(shape_name number IN ZIP_LISTS shape_names numbers)
        list(APPEND shape_definitions ${shape_name}=${number})
      endforeach()
      list(SUBLIST numbers 0 4 radices)
      list(JOIN radices _ radices)
      list(GET numbers 5 threads)
      list(GET numbers 6 groups)
      math(EXPR warps "(${threads} + 31) / 32 * ${groups}")
      mersenne_add_program(${name}_${radices} ${warps} ${shape_definitions})
    endforeach()

    # With its last shape, if it has any.
    file(CONFIGURE OUTPUT ${built}/${name}_on_host.cpp CONTENT "${defines}#include \"${header}\"\n")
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
