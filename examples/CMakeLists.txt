add_executable(sparselt-example-linear linear.c device.c)
target_link_libraries(sparselt-example-linear PRIVATE
  hipsparselt m ${CMAKE_DL_LIBS})

add_test(NAME example.linear
  COMMAND sparselt-sim --arch=gfx942 -- $<TARGET_FILE:sparselt-example-linear>)
set_property(TEST example.linear PROPERTY ENVIRONMENT
  SPARSELT_CACHE_DIR=${PROJECT_BINARY_DIR}/test/kernel-cache)
