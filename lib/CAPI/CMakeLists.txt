# The passes for MLIR's C API. That API's archive is named as a file, since its
# target would add a static MLIR to the shared one.
add_library(SparseLtCAPI STATIC Passes.cpp)
target_link_libraries(SparseLtCAPI PUBLIC SparseLtPipelines $<TARGET_FILE:MLIRCAPIIR>)
target_compile_options(SparseLtCAPI PRIVATE -O0)

# The JIT: the whole compiler with a private copy of LLVM, behind a C API.
include(StaticLLVM)

set(omitted ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM omitted AMDGPU NVPTX)
list(TRANSFORM omitted REPLACE ".+" "LLVM_TARGET(\\0)\n")
list(JOIN omitted "" omitted)
file(CONFIGURE OUTPUT OmittedTargets.def CONTENT "${omitted}")

sparselt_find_archives(archives
  MLIRArithToLLVM MLIRArithTransforms MLIRComplexToLLVM MLIRControlFlowToLLVM
  MLIRFuncDialect
  MLIRGPUToLLVMIRTranslation MLIRGPUToNVVMTransforms MLIRGPUToROCDLTransforms
  MLIRLLVMToLLVMIRTranslation MLIRMathToLLVM MLIRMathTransforms MLIRMemRefToLLVM
  MLIRNVVMToLLVMIRTranslation MLIRParser MLIRROCDLToLLVMIRTranslation
  MLIRSCFToControlFlow MLIRSCFTransforms MLIRTransforms MLIRUBToLLVM
  MLIRVectorToLLVM
  MLIRBufferizationPipelines MLIRBufferizationToMemRef MLIRControlFlowTransforms
  MLIRLinalgTransforms
  MLIRSparseTensorDialect MLIRTensorInferTypeOpInterfaceImpl MLIRTensorTransforms
  LLVMAMDGPUAsmParser LLVMAMDGPUCodeGen LLVMDebugInfoDWARF LLVMDTLTO
  LLVMFrontendOpenMP LLVMLinker LLVMLTO LLVMNVPTXCodeGen LLVMOption LLVMPasses
  lldELF)

add_library(SparseLtCompiler SHARED Compiler.cpp Omitted.cpp)
target_include_directories(SparseLtCompiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(SparseLtCompiler PRIVATE SparseLtPipelineObjects ${archives} z zstd)
target_link_options(SparseLtCompiler PRIVATE
  LINKER:--gc-sections,--icf=all,--as-needed,--strip-all,-z,defs,--exclude-libs,ALL
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
