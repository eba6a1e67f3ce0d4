add_library(SparseLtModel STATIC
  CostModel.cpp
  Instruction.cpp
  LaunchDescription.cpp
  Layout.cpp
  Resources.cpp
  Schedule.cpp
  ScheduleSpace.cpp
  Swizzle.cpp
  Target.cpp
  TileLayouts.cpp)
target_include_directories(SparseLtModel PUBLIC ${PROJECT_SOURCE_DIR}/include)
