# White-box tests of the runtime. All have the label "runtime".

set(public_headers ${PROJECT_SOURCE_DIR}/runtime/include)
find_path(CUDA_INCLUDE_DIR cuda.h HINTS /usr/local/cuda/include)
find_path(ROCM_INCLUDE_DIR hip/hip_version.h HINTS /opt/rocm/include)

function(add_runtime_test name)
  add_test(NAME runtime.${name} COMMAND ${ARGN})
  set_tests_properties(runtime.${name} PROPERTIES LABELS runtime TIMEOUT 300)
endfunction()

function(add_runtime_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  # Optimising a test takes longer than running it.
  target_compile_options(${name} PRIVATE -O0)
endfunction()

# Without a device.

add_runtime_executable(runtime-unit-tests DiskCacheTest.cpp OperandTest.cpp
                       ProblemListTest.cpp LINK SparseLtRuntime GTest::gtest_main)
add_runtime_test(unit runtime-unit-tests)

if(CUDA_INCLUDE_DIR)
  add_library(FakeCuda SHARED Cuda/FakeCuda.cpp)
  target_include_directories(FakeCuda SYSTEM PUBLIC ${CUDA_INCLUDE_DIR})
  # Outside build/lib, so that no other program finds it.
  set_target_properties(FakeCuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake)
  add_runtime_executable(runtime-cuda-tests Cuda/CudaDriverTest.cpp
                         LINK SparseLtDriver FakeCuda GTest::gtest_main)
  # LD_LIBRARY_PATH, which may hold the real one, does not override an RPATH.
  target_link_options(runtime-cuda-tests PRIVATE LINKER:--disable-new-dtags)
  add_runtime_test(cuda-driver runtime-cuda-tests)
endif()

if(NOT SPARSELT_SANITIZE)
  add_runtime_test(libraries ${CMAKE_CURRENT_SOURCE_DIR}/check-libraries
    ${CMAKE_NM} ${CMAKE_READELF} ${CMAKE_STRIP}
    $<TARGET_FILE:sparselt> $<TARGET_FILE:hipsparselt>
    $<TARGET_FILE:sparselt-hipsparse> ${public_headers})

  function(add_header_tests name)
    foreach(standard c99 c++11)
      string(REGEX REPLACE "[0-9]+" "" language ${standard})
      add_runtime_test(headers.${name}.${language} ${CMAKE_C_COMPILER}
        -x ${language} -std=${standard} -fsyntax-only -Wall -Wextra -Werror
        -I${public_headers} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/Headers.c)
    endforeach()
  endfunction()
  add_header_tests(alone -pedantic)
  add_header_tests(simulator -I${PROJECT_SOURCE_DIR}/tools/sparselt-sim/include)
  if(CUDA_INCLUDE_DIR)
    add_header_tests(cuda -isystem${CUDA_INCLUDE_DIR} -include cuda.h
                     -DSTREAM=CUstream)
  endif()
  if(ROCM_INCLUDE_DIR)
    add_header_tests(rocm -idirafter${ROCM_INCLUDE_DIR} -D__HIP_PLATFORM_AMD__
                     -include hip/hip_runtime_api.h)
  endif()
endif()

# With the compiler, and on any device: here, two simulated ones.

add_library(RuntimeTestLayer OBJECT Layer.cpp)
target_link_libraries(RuntimeTestLayer PUBLIC hipsparselt sparselt SparseLtDriver)
add_runtime_executable(runtime-client Client.cpp LINK RuntimeTestLayer)
add_runtime_executable(runtime-server-tests ProcessTest.cpp ServerTest.cpp
                       LINK RuntimeTestLayer GTest::gmock_main)
target_compile_definitions(runtime-server-tests PRIVATE
  OTHER_LLVM="$<TARGET_SONAME_FILE_NAME:LLVM>")
add_dependencies(runtime-server-tests runtime-client)
foreach(suite Process Server)
  string(TOLOWER ${suite} name)
  add_runtime_test(${name} sparselt-sim --arch=gfx942 --devices=2 --
    $<TARGET_FILE:runtime-server-tests> --gtest_filter=${suite}Test.*)
endforeach()
