# find_package(hipsparselt), which gives roc::hipsparselt as ROCm's package does.

if(NOT TARGET roc::hipsparselt)
  include(${CMAKE_CURRENT_LIST_DIR}/../SparseLt/SparseLtRuntimeTargets.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/hipsparselt-targets.cmake)
endif()
