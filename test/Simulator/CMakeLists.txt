foreach(tool clang llvm-mc ld.lld)
  find_program(SPARSELT_SIM_${tool} ${tool} HINTS ${LLVM_TOOLS_BINARY_DIR}
               NO_DEFAULT_PATH REQUIRED)
endforeach()

# gfx1200 has the instructions of gfx1201, so only the launcher's test runs it.
set(archs gfx942 gfx950 gfx1201)

file(GLOB headers Kernels/*.h Kernels/*.def)
set(clang ${SPARSELT_SIM_clang} -std=c++23 -ffp-contract=off -fno-math-errno)
foreach(arch ${archs})
  foreach(name Operations Layer)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/Kernels/${name}.hip)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.${arch}.hsaco)
    add_custom_command(OUTPUT ${output}
      COMMAND ${clang} --target=amdgcn-amd-amdhsa -mcpu=${arch} -nogpulib -O3
              -mllvm -amdgpu-kernarg-preload-count=4 -x c++ ${source} -o ${output}
      DEPENDS ${source} ${headers})
    list(APPEND code_objects ${output})
  endforeach()
endforeach()
add_custom_target(sparselt-sim-test-kernels DEPENDS ${code_objects})

# The host's side of those operations is in the same dialect of clang.
set(source ${CMAKE_CURRENT_SOURCE_DIR}/Kernels/HostOperations.cpp)
add_custom_command(OUTPUT HostOperations.o DEPENDS ${source} ${headers}
  COMMAND ${clang} -O1 -fPIC -fexcess-precision=16 -c ${source} -o HostOperations.o)

add_executable(sparselt-sim-tests
  HostOperations.o
  CheckTest.cpp
  CompiledTest.cpp
  CountsTest.cpp
  Harness.cpp
  HipTest.cpp
  InstructionTest.cpp
  MatrixTest.cpp)
add_dependencies(sparselt-sim-tests sparselt-sim-test-kernels)
target_include_directories(sparselt-sim-tests SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(sparselt-sim-tests PRIVATE
  SparseLtSimHip LLVM GTest::gtest_main)
target_compile_options(sparselt-sim-tests PRIVATE -O1 -ffp-contract=off)
target_compile_definitions(sparselt-sim-tests PRIVATE
  ASSEMBLER="${SPARSELT_SIM_llvm-mc}"
  LINKER="${SPARSELT_SIM_ld.lld}"
  KERNEL_DIR="${CMAKE_CURRENT_BINARY_DIR}")

# These provoke faults, which the launcher would count as a failure, so they
# select the device directly.
foreach(arch ${archs})
  add_test(NAME Simulator.${arch} COMMAND sparselt-sim-tests)
  set_tests_properties(Simulator.${arch} PROPERTIES
    ENVIRONMENT "SPARSELT_SIM_ARCH=${arch};SPARSELT_SIM_DEVICES=2")
endforeach()

add_executable(sparselt-sim-test-client Client.c)
target_link_libraries(sparselt-sim-test-client PRIVATE
  SparseLtSimHip ${CMAKE_DL_LIBS})
# Only the launcher may lead the client to the library.
set_target_properties(sparselt-sim-test-client PROPERTIES SKIP_BUILD_RPATH ON)
add_test(NAME Simulator.Launcher
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/launcher.sh $<TARGET_FILE:sparselt-sim>
          $<TARGET_FILE:sparselt-sim-test-client>
          ${CMAKE_CURRENT_BINARY_DIR}/Operations.gfx942.hsaco)
