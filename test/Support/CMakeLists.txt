# What the black-box suites share, with their `main`.
add_library(SparseLtTestSupport STATIC
  Case.cpp
  Device.cpp
  Fusion.cpp
  HipSparseLtRunner.cpp
  Main.cpp
  Memory.cpp
  Runner.cpp
  SparseLtRunner.cpp
  TestTable.cpp
  WeightCalls.cpp)
target_include_directories(SparseLtTestSupport PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(SparseLtTestSupport PUBLIC
  hipsparselt sparselt SparseLtDriver SparseLtReference GTest::gmock)
target_compile_options(SparseLtTestSupport PUBLIC -O0)
# The files that loop over whole matrices.
set_source_files_properties(Fusion.cpp Memory.cpp PROPERTIES COMPILE_OPTIONS -O2)

function(sparselt_add_suite name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE SparseLtTestSupport)
endfunction()

# Registers a program as the test NAME.WHERE. WHERE is a simulated architecture,
# or `gpu` for the machine's own, without which the test is skipped.
function(sparselt_add_device_test name where program)
  cmake_parse_arguments(PARSE_ARGV 3 arg "MAY_SPILL" "" "ARGS;ENVIRONMENT")
  set(command $<TARGET_FILE:${program}> ${arg_ARGS})
  if(NOT where STREQUAL "gpu")
    if(NOT arg_MAY_SPILL)
      set(strict --no-scratch)
    endif()
    list(PREPEND command sparselt-sim --arch=${where} --devices=2 ${strict} --)
  endif()
  add_test(NAME ${name}.${where} COMMAND ${command})
  set_property(TEST ${name}.${where} PROPERTY ENVIRONMENT
    SPARSELT_CACHE_DIR=${PROJECT_BINARY_DIR}/test/kernel-cache
    ${arg_ENVIRONMENT})
  if(where STREQUAL "gpu")
    set_property(TEST ${name}.gpu PROPERTY SKIP_RETURN_CODE 77)
  endif()
endfunction()
