add_executable(sparselt-bench
  Check/MatmulCheck.cpp
  Check/PackingCheck.cpp
  Contestants/DensePeer.cpp
  Contestants/Ours.cpp
  Contestants/Peer.cpp
  Contestants/SparsePeer.cpp
  Data/Memory.cpp
  Data/Operands.cpp
  Data/Pool.cpp
  Data/Sample.cpp
  Data/Weight.cpp
  Input/Fields.cpp
  Input/Options.cpp
  Input/Problem.cpp
  Input/Suite.cpp
  Measure/Counts.cpp
  Measure/Race.cpp
  Report/Console.cpp
  Report/Csv.cpp
  Report/Summary.cpp
  Rows/RowOperands.cpp
  Rows/RowPeer.cpp
  Rows/RowProblem.cpp
  Rows/RowRun.cpp
  Run/Harness.cpp
  Run/MatmulRun.cpp
  Run/PackingRun.cpp
  sparselt-bench.cpp)
target_include_directories(sparselt-bench PRIVATE . ../sparselt-sim/include)
target_include_directories(sparselt-bench SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# The archives, so that the tool can be copied to a machine without LLVM.
target_link_libraries(sparselt-bench PRIVATE
  sparselt SparseLtDriver SparseLtReference
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
target_link_options(sparselt-bench PRIVATE
  LINKER:--gc-sections,--as-needed,--exclude-libs,ALL)
set_target_properties(sparselt-bench PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
