add_executable(sparselt-compile sparselt-compile.cpp)
target_link_libraries(sparselt-compile PRIVATE SparseLtPasses lldELF MLIR LLVM)
