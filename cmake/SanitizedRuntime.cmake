# The whole build when SPARSELT_SANITIZE is set: the runtime and its tests.
#
# The tests borrow the rest from an ordinary build. They find sparselt-sim on
# PATH and the compiler at SPARSELT_COMPILER, both of which the test presets set.

add_compile_options(-fsanitize=${SPARSELT_SANITIZE}
  -fno-sanitize-recover=all -O1 -g1 -fno-omit-frame-pointer)
add_link_options(-fsanitize=${SPARSELT_SANITIZE})

add_subdirectory(lib/Model)
add_subdirectory(runtime)
if(BUILD_TESTING)
  add_subdirectory(test/Runtime)
endif()
