# Builds within sparselt, and on its own against an installed hipsparselt.
cmake_minimum_required(VERSION 4.4)
project(sparselt-examples C)
set(CMAKE_C_STANDARD 23)
if(PROJECT_IS_TOP_LEVEL)
  find_package(hipsparselt REQUIRED)
else()
  add_subdirectory(mlp)
endif()

add_executable(sparselt-example-linear linear.c device.c)
set_target_properties(sparselt-example-linear PROPERTIES UNITY_BUILD OFF)
target_link_libraries(sparselt-example-linear PRIVATE
  roc::hipsparselt m ${CMAKE_DL_LIBS})
