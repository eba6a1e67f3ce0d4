file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(SparseLtModel STATIC ${sources})
target_include_directories(SparseLtModel
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ..)
