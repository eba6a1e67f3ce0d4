add_subdirectory(Reference)
add_subdirectory(sparselt-compile)
add_subdirectory(sparselt-opt)
add_subdirectory(sparselt-sim)
