add_subdirectory(Support)
add_subdirectory(Runtime)
add_subdirectory(Api)
add_subdirectory(Kernels)
add_subdirectory(Model)
add_subdirectory(Simulator)

sparselt_add_device_test(example gfx942 sparselt-example-linear)

# Every .mlir and .test file below this folder is a lit test.
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --verbose --succinct
                          ${CMAKE_CURRENT_BINARY_DIR})
