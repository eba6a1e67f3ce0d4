add_executable(sparselt-example-linear linear.c device.c)
target_link_libraries(sparselt-example-linear PRIVATE
  hipsparselt m ${CMAKE_DL_LIBS})
