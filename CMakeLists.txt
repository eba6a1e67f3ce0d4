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

set(SPARSELT_LAYOUT_TABLES "" CACHE PATH
    "Folder of AMD's operand layout tables, for the tests that read them")

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_package(LLD REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/lld)
find_package(GTest REQUIRED)
enable_testing()

foreach(part lib runtime tools/sparselt-sim tools/sparselt-opt tools/sparselt-compile tools/sparselt-bench examples test/Simulator test/Runtime test/Kernels test)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt AND (NOT ONLY OR part IN_LIST ONLY))
    add_subdirectory(${part})
  endif()
endforeach()
