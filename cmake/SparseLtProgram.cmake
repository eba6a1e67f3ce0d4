# sparselt_add_program(<name> <source.mlir> TARGET <chip> [OPTIONS <option>...])
#
# Compiles a module with --sparselt-pipeline into the static library <name>. The
# ops that the pipeline leaves become code for the host. Stock mlir-opt does the
# work, with the plugin. OPTIONS are further options of the pipeline.
function(sparselt_add_program name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" TARGET OPTIONS)
  if(NOT arg_TARGET OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "Usage: sparselt_add_program(<name> <source> TARGET <chip> [OPTIONS ...])")
  endif()
  foreach(tool mlir-opt mlir-translate llc)
    find_program(SPARSELT_${tool} ${tool} HINTS ${SparseLt_LLVM_TOOLS_DIR} REQUIRED)
  endforeach()

  string(JOIN " " options target=${arg_TARGET} ${arg_OPTIONS})
  string(JOIN "," passes "sparselt-pipeline{${options}}" convert-linalg-to-loops
    expand-strided-metadata lower-affine convert-scf-to-cf convert-to-llvm
    reconcile-unrealized-casts)
  get_filename_component(source ${source} ABSOLUTE)
  set(plugin $<TARGET_FILE:SparseLt::Plugin>)
  add_custom_command(OUTPUT ${name}.o BYPRODUCTS ${name}.llvm.mlir ${name}.ll
    COMMAND ${SPARSELT_mlir-opt} ${source} -o ${name}.llvm.mlir
            --load-dialect-plugin=${plugin} --load-pass-plugin=${plugin}
            "--pass-pipeline=builtin.module(${passes})"
    COMMAND ${SPARSELT_mlir-translate} --mlir-to-llvmir ${name}.llvm.mlir -o ${name}.ll
    COMMAND ${SPARSELT_llc} --filetype=obj --relocation-model=pic ${name}.ll -o ${name}.o
    DEPENDS ${source} ${plugin}
    VERBATIM)

  add_library(${name} STATIC ${name}.o)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${name} PUBLIC SparseLt::Runtime m)
endfunction()
