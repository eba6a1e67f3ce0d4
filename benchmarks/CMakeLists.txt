add_executable(sparselt-host-bench HostOverhead.cpp)
target_link_libraries(sparselt-host-bench PRIVATE hipsparselt sparselt SparseLtDriver)
