add_subdirectory(Model)

# sparselt_tablegen(<source.td> <output> <generator> [<output> <generator>...])
set(generated)
file(GLOB_RECURSE definitions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.td)
function(sparselt_tablegen source)
  cmake_path(GET source PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/sparselt/${folder})
  while(ARGN)
    list(POP_FRONT ARGN name generator)
    string(REPLACE "," ";" generator ${generator})
    set(output ${PROJECT_BINARY_DIR}/include/sparselt/${folder}/${name})
    add_custom_command(OUTPUT ${output} DEPENDS ${definitions} COMMAND_EXPAND_LISTS
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${generator} --write-if-changed
              -I${PROJECT_SOURCE_DIR}/include "-I$<JOIN:${MLIR_INCLUDE_DIRS},;-I>"
              ${PROJECT_SOURCE_DIR}/include/sparselt/${source} -o ${output})
    list(APPEND generated ${output})
  endwhile()
  set(generated ${generated} PARENT_SCOPE)
endfunction()

sparselt_tablegen(Dialect/SparseLt.td
  Dialect.h.inc -gen-dialect-decls      Dialect.cpp.inc -gen-dialect-defs
  Enums.h.inc -gen-enum-decls           Enums.cpp.inc -gen-enum-defs
  Attributes.h.inc -gen-attrdef-decls   Attributes.cpp.inc -gen-attrdef-defs
  Types.h.inc -gen-typedef-decls        Types.cpp.inc -gen-typedef-defs
  Ops.h.inc -gen-op-decls               Ops.cpp.inc -gen-op-defs)
sparselt_tablegen(Transforms/Passes.td Passes.h.inc "-gen-pass-decls,-name=Transform")
sparselt_tablegen(Host/Passes.td Passes.h.inc "-gen-pass-decls,-name=Host")
sparselt_tablegen(Conversion/Passes.td Passes.h.inc "-gen-pass-decls,-name=Conversion")
sparselt_tablegen(FrontEnd/Passes.td Passes.h.inc "-gen-pass-decls,-name=FrontEnd")

# The compiler without MLIR's libraries: tools link it to the shared ones, and
# the JIT to a private copy.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
     Dialect/*.cpp Support/*.cpp Transforms/*.cpp Conversion/*.cpp Target/*.cpp
     Host/*.cpp Pipelines/Ladder.cpp)
add_library(SparseLtPasses STATIC ${sources} ${generated})
set(headers ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/include)
target_include_directories(SparseLtPasses SYSTEM PUBLIC "$<BUILD_INTERFACE:${headers}>")
target_include_directories(SparseLtPasses PRIVATE .)
target_link_libraries(SparseLtPasses PUBLIC SparseLtModel)
# One shares its names with AMD's lowering, and the other uses LLVM's namespace.
set_source_files_properties(Conversion/LanesToLLVM/Nvidia.cpp Target/Link.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# See Target/Link.cpp.
target_link_options(SparseLtPasses
  INTERFACE LINKER:--wrap=_ZN4llvm2cl25ResetAllOptionOccurrencesEv)
# See Compatibility/TraitNames.cpp.
get_target_property(archive MLIRIR LOCATION)
file(STRINGS ${archive} built_by_clang REGEX "IsTerminator<Empty>" LIMIT_COUNT 1)
if(built_by_clang)
  set(symbol _ZN4mlir6detail22FallbackTypeIDResolver22registerImplicitTypeIDEN4llvm9StringRefE)
  target_sources(SparseLtPasses PRIVATE Compatibility/TraitNames.cpp)
  set_source_files_properties(Compatibility/TraitNames.cpp PROPERTIES
    COMPILE_DEFINITIONS SPARSELT_REGISTER_TYPE_ID="${symbol}")
  target_link_options(SparseLtPasses INTERFACE LINKER:--wrap=${symbol})
endif()
# The compiler's time is spent in LLVM, so its own code gains nothing from -O3.
target_compile_options(SparseLtPasses PRIVATE -O1)

add_subdirectory(FrontEnd)
add_subdirectory(Pipelines)
add_subdirectory(CAPI)
