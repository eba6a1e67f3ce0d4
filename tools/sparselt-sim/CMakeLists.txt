include(CheckCXXSourceRuns)

# The library has a folder of its own, so that no search path finds it by
# accident.
set(library_dir ${PROJECT_BINARY_DIR}/lib/sparselt-sim)

add_library(SparseLtSimHip SHARED
  Checks/BankConflicts.cpp
  Checks/HazardTracker.cpp
  Checks/LdsRaceDetector.cpp
  Checks/WaitTracker.cpp
  Decode/Decoder.cpp
  Decode/Program.cpp
  Decode/Statement.cpp
  Hip/Counts.cpp
  Hip/Devices.cpp
  Hip/Errors.cpp
  Hip/Graphs.cpp
  Hip/Memory.cpp
  Hip/Modules.cpp
  Hip/Runtime.cpp
  Hip/Streams.cpp
  Isa/Control.cpp
  Isa/CrossLane.cpp
  Isa/Dpp.cpp
  Isa/Lds.cpp
  Isa/Matrix.cpp
  Isa/Opcodes.cpp
  Isa/ScalarAlu.cpp
  Isa/ScalarMemory.cpp
  Isa/Scratch.cpp
  Isa/Transfer.cpp
  Isa/ValuDecode.cpp
  Isa/ValuExecute.cpp
  Isa/VectorAddress.cpp
  Isa/VectorCompare.cpp
  Isa/VectorConvert.cpp
  Isa/VectorDot.cpp
  Isa/VectorFloat.cpp
  Isa/VectorInteger.cpp
  Isa/VectorMemory.cpp
  Loader/CodeObject.cpp
  Loader/Disassembler.cpp
  Machine/Launch.cpp
  Machine/Wave.cpp
  Machine/Workgroup.cpp
  Support/Numbers.cpp)
target_include_directories(SparseLtSimHip PUBLIC include PRIVATE .)
target_include_directories(SparseLtSimHip SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(SparseLtSimHip PRIVATE LLVM Threads::Threads)
# Each simulated operation must round exactly once.
target_compile_options(SparseLtSimHip PRIVATE
  -ffp-contract=off -fno-math-errno)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Hip/Exports.map)
target_link_options(SparseLtSimHip PRIVATE
  LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(SparseLtSimHip PROPERTIES
  OUTPUT_NAME amdhip64
  SOVERSION 7
  LIBRARY_OUTPUT_DIRECTORY ${library_dir}
  LINK_DEPENDS ${exports})
add_custom_command(TARGET SparseLtSimHip POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink
          libamdhip64.so.7 ${library_dir}/libamdhip64.so.6)

# The loops over lanes want AVX2, FMA and F16C.
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"x86-64-v3\"); }"
                      SPARSELT_SIM_USE_AVX2)
if(SPARSELT_SIM_USE_AVX2)
  target_compile_options(SparseLtSimHip PRIVATE -march=x86-64-v3)
endif()

add_executable(sparselt-sim sparselt-sim.cpp)
target_include_directories(sparselt-sim PRIVATE .)
target_include_directories(sparselt-sim SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(sparselt-sim PRIVATE LLVM)
add_dependencies(sparselt-sim SparseLtSimHip)
