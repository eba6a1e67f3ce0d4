sparselt_add_suite(sparselt-kernel-tests
  Compress.cpp
  Epilogue.cpp
  Formulas.cpp
  FusionProperty.cpp
  Fusions.cpp
  Guards.cpp
  Matmul.cpp
  Numerics.cpp
  Property.cpp
  Prune.cpp
  Quantize.cpp
  Reference.cpp
  Schedules.cpp
  Streams.cpp)

# Nearly every test compiles a kernel of its own, so only gfx942 gets them all.
# The others get what depends on their instructions, and other random cases.
function(add_kernel_tests where filter seed cases)
  set(settings SPARSELT_TEST_SEED=${seed} SPARSELT_TEST_CASES=${cases})
  # Only an arbitrary epilogue may need more than the registers.
  set(arbitrary FusionProperty.*:Formulas.most_operands*)
  sparselt_add_device_test(kernels ${where} sparselt-kernel-tests
    ARGS --gtest_brief=1 --gtest_filter=${filter}-${arbitrary}
    ENVIRONMENT ${settings})
  sparselt_add_device_test(kernels.arbitrary ${where} sparselt-kernel-tests MAY_SPILL
    ARGS --gtest_brief=1 --gtest_filter=${arbitrary}
    ENVIRONMENT ${settings})
endfunction()

set(per_target "Quick.*:Types.*:Shapes.*:Schedules.*:Rounding.*:Property.*:Pairs.*:Experts.*:Outputs.*:Quantize.*")
add_kernel_tests(gfx942 "*" 1 100)
add_kernel_tests(gfx950 ${per_target} 2 50)
add_kernel_tests(gfx1201 ${per_target} 3 50)
add_kernel_tests(gfx1200 "Quick.*:Property.*" 4 10)
add_kernel_tests(gpu "*" 5 100)
