# The runtime links neither LLVM nor a vendor's library; see docs/runtime.md.

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(SparseLtRuntimeHeaders INTERFACE)
target_include_directories(SparseLtRuntimeHeaders INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

# HIP and CUDA behind one interface, for the runtime, the tests and the tools.
add_library(SparseLtDriver STATIC
  Driver/CudaDriver.cpp
  Driver/Driver.cpp
  Driver/HipDriver.cpp
  Driver/Program.cpp
  Support/Error.cpp)
target_include_directories(SparseLtDriver PUBLIC .)
target_link_libraries(SparseLtDriver PUBLIC
  SparseLtRuntimeHeaders SparseLtModel Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/include/* ${PROJECT_SOURCE_DIR}/lib/*)
add_custom_command(
  OUTPUT BuildId.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=BuildId.cpp "-DSOURCES=${compiler_sources}"
          -DLLVM_VERSION=${LLVM_PACKAGE_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Jit/BuildId.cmake
  DEPENDS Jit/BuildId.cmake ${compiler_sources}
  VERBATIM)

add_library(SparseLtRuntime STATIC
  Aot/Fill.cpp
  Aot/Reader.cpp
  Aot/Recorder.cpp
  Aot/Writer.cpp
  Core/Context.cpp
  Core/Invocation.cpp
  Core/Matmul.cpp
  Core/Operand.cpp
  Core/Packing.cpp
  Core/Scheduler.cpp
  Core/Search.cpp
  Formula/Formula.cpp
  Formula/Parser.cpp
  Host/Buffers.cpp
  Host/HostModule.cpp
  IR/Epilogue.cpp
  IR/Formula.cpp
  IR/KernelSource.cpp
  IR/RegionWriter.cpp
  IR/Text.cpp
  Jit/Compiler.cpp
  Jit/DiskCache.cpp
  Jit/Loader.cpp
  Rows/Indices.cpp
  Rows/RowMatrix.cpp
  Rows/Source.cpp
  Rows/Spmm.cpp
  Support/File.cpp
  Support/Hash.cpp
  Weights/HostWeights.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/BuildId.cpp)
target_include_directories(SparseLtRuntime SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(SparseLtRuntime PUBLIC SparseLtDriver)

# A shared library that exports what `folder`/exports.map lists. It is never
# unloaded, since the kernels that it has loaded stay in use.
function(add_api_library name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  add_library(${name} SHARED ${ARGN})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PUBLIC SparseLtRuntimeHeaders)
  target_link_options(${name} PRIVATE
    LINKER:--version-script=${exports},--gc-sections,--as-needed,-z,nodelete)
  set_target_properties(${name} PROPERTIES
    LINK_DEPENDS ${exports} INSTALL_RPATH $ORIGIN)
endfunction()

add_api_library(sparselt CApi CApi.cpp Frameworks.cpp Programs.cpp Spmm.cpp)
add_library(SparseLt::Runtime ALIAS sparselt)
target_compile_definitions(sparselt PRIVATE SPARSELT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sparselt PRIVATE SparseLtRuntime)

# The drop-in is an ordinary client of sparselt.h.
add_api_library(hipsparselt HipSparseLt
  Compression.cpp
  Library.cpp
  Log.cpp
  MatmulDescriptor.cpp
  MatrixDescriptor.cpp
  Plan.cpp
  Product.cpp
  Selection.cpp
  Status.cpp)
add_library(roc::hipsparselt ALIAS hipsparselt)
target_link_libraries(hipsparselt PRIVATE sparselt)
set_target_properties(hipsparselt PROPERTIES VERSION 0.2 SOVERSION 0)

add_api_library(sparselt-hipsparse HipSparse Bsrmm.cpp)
target_link_libraries(sparselt-hipsparse PRIVATE sparselt ${CMAKE_DL_LIBS})

set_target_properties(SparseLtDriver SparseLtRuntime sparselt hipsparselt sparselt-hipsparse
  PROPERTIES CXX_VISIBILITY_PRESET hidden)
