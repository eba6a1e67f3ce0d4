# A program in C that runs sparselt's pipeline through MLIR's C API.
cmake_minimum_required(VERSION 4.4)
project(sparselt-example-embed-c C)
set(CMAKE_C_STANDARD 23)
find_package(SparseLt 0.1 REQUIRED)

add_executable(embed-c embed.c)
target_link_libraries(embed-c PRIVATE SparseLt::CAPI)
