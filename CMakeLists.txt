cmake_minimum_required(VERSION 3.25)
project(sparselt VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers)

option(BUILD_TESTING "Build the tests" ON)
option(SPARSELT_PYTHON "Build the Python package, for Python_EXECUTABLE" OFF)
set(SPARSELT_SANITIZE "" CACHE STRING
    "Build the runtime alone, with these sanitizers: address,undefined or thread")

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_package(LLD REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/lld)
find_package(Threads REQUIRED)
if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  enable_testing()
endif()

if(SPARSELT_SANITIZE)
  include(SanitizedRuntime)
  return()
endif()

set(SparseLt_LLVM_TOOLS_DIR ${LLVM_TOOLS_BINARY_DIR})
include(SparseLtProgram)

add_subdirectory(lib)
add_subdirectory(runtime)
if(SPARSELT_PYTHON)
  add_subdirectory(python)
endif()
if(SKBUILD) # A wheel has nothing else.
  return()
endif()
add_subdirectory(tools)
add_subdirectory(benchmarks)
add_subdirectory(examples)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()

include(Install)
include(References)
