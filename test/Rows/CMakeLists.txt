# Stands in for hipSPARSE. It has a bsrmm too, which ours has to hide.
add_library(FakeHipSparse SHARED FakeHipSparse.cpp)
target_include_directories(FakeHipSparse PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(FakeHipSparse PRIVATE SparseLtRuntimeHeaders)
set_target_properties(FakeHipSparse PROPERTIES OUTPUT_NAME hipsparse-fake)

sparselt_add_suite(sparselt-spmm-tests
  Arguments.cpp
  Bsrmm.cpp
  Products.cpp
  SpmmCase.cpp)
target_link_libraries(sparselt-spmm-tests PRIVATE sparselt-hipsparse FakeHipSparse)

function(add_spmm_tests where filter seed cases)
  sparselt_add_device_test(spmm ${where} sparselt-spmm-tests
    ARGS --gtest_brief=1 --gtest_filter=${filter}
    ENVIRONMENT SPARSELT_TEST_SEED=${seed} SPARSELT_TEST_CASES=${cases})
endfunction()

set(per_target "Formats.*:Property.*")
add_spmm_tests(gfx942 "*" 1 40)
add_spmm_tests(gfx950 ${per_target} 2 20)
add_spmm_tests(gfx1201 ${per_target} 3 20)
add_spmm_tests(gfx1200 ${per_target} 4 5)
add_spmm_tests(gpu "*" 5 100)

add_executable(sparselt-bsrmm-no-device-test NoDevice.cpp)
add_dependencies(sparselt-bsrmm-no-device-test FakeHipSparse)
target_include_directories(sparselt-bsrmm-no-device-test PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(sparselt-bsrmm-no-device-test PRIVATE
  FAKE_HIPSPARSE="$<TARGET_FILE:FakeHipSparse>")
target_link_libraries(sparselt-bsrmm-no-device-test PRIVATE
  sparselt-hipsparse GTest::gtest_main ${CMAKE_DL_LIBS})
add_test(NAME spmm.no-device COMMAND sparselt-bsrmm-no-device-test)
set_property(TEST spmm.no-device PROPERTY ENVIRONMENT
  CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1)

add_executable(sparselt-bsrmm-static-test FakeHipSparse.cpp StaticGetters.cpp)
target_include_directories(sparselt-bsrmm-static-test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(sparselt-bsrmm-static-test PRIVATE
  sparselt-hipsparse GTest::gtest_main)
add_test(NAME spmm.static-getters COMMAND sparselt-bsrmm-static-test)
