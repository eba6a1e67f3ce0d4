find_package(Python REQUIRED COMPONENTS Interpreter)

function(add_pytest where)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  sparselt_add_device_test(python ${where} Python::Interpreter MAY_SPILL
    ARGS -m pytest --quiet ${ARGN})
endfunction()

add_pytest(gfx942 .)
add_pytest(gfx1201 test_linear.py test_packing.py)
add_pytest(gpu .)

add_test(NAME wheel COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-wheel
  ${Python_EXECUTABLE} $<TARGET_FILE:sparselt-sim> ${LLVM_TOOLS_BINARY_DIR})
set_tests_properties(wheel PROPERTIES PROCESSORS 2 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
