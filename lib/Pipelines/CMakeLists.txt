# The front end and the ladder together, on the shared MLIR: what the tools, the
# plugin and other compilers link.
add_library(SparseLtPipelines STATIC Pipelines.cpp)
add_library(SparseLt::Compiler ALIAS SparseLtPipelines)
target_link_libraries(SparseLtPipelines PUBLIC SparseLtFrontEnd lldELF MLIR LLVM)
target_compile_features(SparseLtPipelines PUBLIC cxx_std_20)
target_compile_options(SparseLtPipelines PRIVATE -O1)
