# A compiler in C++ that uses sparselt's patterns and its pipeline.
cmake_minimum_required(VERSION 4.4)
project(sparselt-example-embed CXX)
find_package(SparseLt 0.1 REQUIRED)

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE SparseLt::Compiler)
