add_subdirectory(Support)
add_subdirectory(Runtime)
add_subdirectory(Api)
add_subdirectory(Host)
add_subdirectory(Kernels)
add_subdirectory(Rows)
add_subdirectory(Model)
add_subdirectory(Math)
add_subdirectory(Amd)
add_subdirectory(Simulator)
if(SPARSELT_PYTHON)
  add_subdirectory(Python)
endif()

sparselt_add_device_test(example gfx942 sparselt-example-linear)
sparselt_add_device_test(example.mlp gfx942 sparselt-example-mlp-gfx942)

# The examples for other compilers are built here, against the tarball.
add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/Package/check-package
  ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${LLVM_TOOLS_BINARY_DIR} -G${CMAKE_GENERATOR}
  -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})

# Every .mlir and .test file below this folder is a lit test.
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --verbose --succinct
                          ${CMAKE_CURRENT_BINARY_DIR})
