# Compiles linalg with SparseLtPlugin.so in stock mlir-opt, and runs the result.
cmake_minimum_required(VERSION 4.4)
project(sparselt-example-mlp C)
set(CMAKE_C_STANDARD 23)
if(PROJECT_IS_TOP_LEVEL)
  find_package(SparseLt REQUIRED COMPONENTS Plugin Runtime)
endif()

foreach(chip gfx942 sm_90a)
  sparselt_add_program(mlp-${chip} mlp.mlir TARGET ${chip})
  add_executable(sparselt-example-mlp-${chip} main.c ../device.c)
  target_link_libraries(sparselt-example-mlp-${chip} PRIVATE mlp-${chip} ${CMAKE_DL_LIBS})
endforeach()
