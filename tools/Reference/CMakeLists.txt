# The host's answer to everything that the kernels compute. It shares no code
# with the compiler or the runtime, so that it cannot share their mistakes.
add_library(SparseLtReference STATIC
  Format.cpp Matmul.cpp Random.cpp Rows.cpp Sparsity.cpp)
target_include_directories(SparseLtReference PUBLIC ..)
target_compile_options(SparseLtReference PRIVATE -O2)
