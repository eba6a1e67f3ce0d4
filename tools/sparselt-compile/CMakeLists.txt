add_executable(sparselt-compile sparselt-compile.cpp)
target_link_libraries(sparselt-compile PRIVATE SparseLtPipelines sparselt)
add_dependencies(sparselt-compile SparseLtCompiler)
