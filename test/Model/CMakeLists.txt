add_executable(sparselt-model-tests
  InstructionTest.cpp
  LaunchDescriptionTest.cpp
  LayoutTest.cpp
  RowScheduleTest.cpp
  ScheduleSpaceTest.cpp
  ScheduleTest.cpp
  TargetTest.cpp
  TileLayoutsTest.cpp)
target_link_libraries(sparselt-model-tests PRIVATE SparseLtModel GTest::gmock_main)
target_compile_options(sparselt-model-tests PRIVATE -O0)
add_test(NAME model COMMAND sparselt-model-tests --gtest_brief=1)
