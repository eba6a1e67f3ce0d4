# Apart from the ladder, which needs neither linalg nor tensors.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(SparseLtFrontEnd STATIC ${sources})
target_include_directories(SparseLtFrontEnd PRIVATE ..)
target_link_libraries(SparseLtFrontEnd PUBLIC SparseLtPasses)
target_compile_options(SparseLtFrontEnd PRIVATE -O1)
