# The package is importable from build/python, and pyproject.toml makes a wheel
# of the component `python`.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG)

set(package ${CMAKE_CURRENT_BINARY_DIR}/sparselt)

function(add_extension name library)
  list(TRANSFORM ARGN PREPEND native/)
  nanobind_add_module(${name} STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${ARGN})
  target_link_libraries(${name} PRIVATE ${library})
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)
  install(TARGETS ${name} DESTINATION sparselt COMPONENT python EXCLUDE_FROM_ALL)
  install(TARGETS ${library} DESTINATION sparselt/lib COMPONENT python EXCLUDE_FROM_ALL)
endfunction()

add_extension(_native sparselt
  Array.cpp
  Call.cpp
  HostWeights.cpp
  Layout.cpp
  Matmul.cpp
  Module.cpp
  Packing.cpp
  Rows.cpp
  Simulator.cpp)
add_extension(_compiler SparseLtCompiler Compiler.cpp)
target_include_directories(_compiler PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_custom_target(sparselt-python DEPENDS _native _compiler)

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sparselt
     sparselt/*.py sparselt/*.pyi sparselt/py.typed sparselt/torch)
file(MAKE_DIRECTORY ${package})
foreach(entry ${entries})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/sparselt/${entry} ${package}/${entry}
       SYMBOLIC)
endforeach()
