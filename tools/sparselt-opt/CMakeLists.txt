add_executable(sparselt-opt sparselt-opt.cpp)
target_link_libraries(sparselt-opt PRIVATE SparseLtPipelines)
