sparselt_add_suite(sparselt-math-tests Functions.cpp)
target_link_libraries(sparselt-math-tests PRIVATE SparseLtCompiler)

# The expansions are the same everywhere, so one chip gets most of the points.
function(add_math_tests where points)
  sparselt_add_device_test(math ${where} sparselt-math-tests
    ARGS --gtest_brief=1 ${ARGN} ENVIRONMENT SPARSELT_TEST_POINTS=${points})
endfunction()

add_math_tests(gfx942 16384)
add_math_tests(gfx950 2048 --gtest_filter=*.bf16)
add_math_tests(gfx1201 2048 --gtest_filter=*.f16:*.f32)
add_math_tests(gpu 65536)
