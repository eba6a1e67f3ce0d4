sparselt_add_suite(sparselt-api-tests
  Abi.cpp
  Arguments.cpp
  Compression.cpp
  FastAccumulation.cpp
  Frameworks.cpp
  Fusions.cpp
  Library.cpp
  Logging.cpp
  MatmulAttributes.cpp
  MatmulDescriptor.cpp
  MatrixDescriptor.cpp
  Plan.cpp
  PyTorch.cpp
  Selection.cpp
  SparseLt.cpp)

# The two simulated targets differ in which fp8 types they accept.
foreach(where gfx942 gpu)
  sparselt_add_device_test(api ${where} sparselt-api-tests ARGS --gtest_brief=1)
endforeach()
sparselt_add_device_test(api gfx950 sparselt-api-tests
  ARGS --gtest_brief=1 --gtest_filter=*Type*:Library.*)

add_executable(sparselt-no-device-test NoDevice.c)
target_link_libraries(sparselt-no-device-test PRIVATE hipsparselt sparselt)
target_compile_options(sparselt-no-device-test PRIVATE -std=c99 -pedantic)
add_test(NAME api.no-device COMMAND sparselt-no-device-test)
set_property(TEST api.no-device PROPERTY ENVIRONMENT
  CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1)

# The fake driver runs no kernel, but shows which one a plan would ask for.
if(TARGET FakeCuda)
  add_test(NAME api.fake-cuda
           COMMAND sparselt-api-tests --gtest_filter=FastAccumulation.*)
  set_property(TEST api.fake-cuda PROPERTY ENVIRONMENT
    LD_LIBRARY_PATH=$<TARGET_FILE_DIR:FakeCuda>
    SPARSELT_CACHE_DIR=${PROJECT_BINARY_DIR}/test/kernel-cache)
endif()
