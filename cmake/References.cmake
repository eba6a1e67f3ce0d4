# The dialect and pass references, which TableGen writes. They are checked in, to
# be read without a build: the target `references` renews them, and a test tells
# when they are stale.

set(command ${PROJECT_SOURCE_DIR}/cmake/write-references
  ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen "$<JOIN:${MLIR_INCLUDE_DIRS},:>")
add_custom_target(references COMMAND ${command} write VERBATIM)
if(BUILD_TESTING)
  add_test(NAME references COMMAND ${command} check)
endif()
