add_library(SparseLtPipelineObjects OBJECT Kernels.cpp Pipelines.cpp)
target_link_libraries(SparseLtPipelineObjects PUBLIC SparseLtFrontEnd)
target_compile_options(SparseLtPipelineObjects PRIVATE -O1)

# The front end and the ladder together, on the shared MLIR: what the tools, the
# plugin and other compilers link.
add_library(SparseLtPipelines STATIC $<TARGET_OBJECTS:SparseLtPipelineObjects>)
add_library(SparseLt::Compiler ALIAS SparseLtPipelines)
target_link_libraries(SparseLtPipelines PUBLIC SparseLtFrontEnd lldELF MLIR LLVM)
target_compile_features(SparseLtPipelines PUBLIC cxx_std_23)
