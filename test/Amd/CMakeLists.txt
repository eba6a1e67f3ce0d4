sparselt_add_suite(sparselt-amd-tests
  Choices.cpp
  EverySchedule.cpp
  Loop.cpp
  Targets.cpp)
target_include_directories(sparselt-amd-tests PRIVATE
  ${PROJECT_SOURCE_DIR}/tools/sparselt-sim/include)
target_link_libraries(sparselt-amd-tests PRIVATE SparseLtModel SparseLtSimHip)

foreach(arch gfx942 gfx950 gfx1201)
  sparselt_add_device_test(amd ${arch} sparselt-amd-tests ARGS --gtest_brief=1)
endforeach()
# It has the kernels of gfx1201, and half of its units.
sparselt_add_device_test(amd gfx1200 sparselt-amd-tests
  ARGS --gtest_brief=1 --gtest_filter=Choices.*)
