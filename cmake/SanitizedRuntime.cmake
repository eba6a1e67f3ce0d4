# The whole build when SPARSELT_SANITIZE is set: the runtime and its tests.
#
# The tests borrow the rest from an ordinary build. They find sparselt-sim on
# PATH and the compiler at SPARSELT_COMPILER, both of which the test presets set.

# Functions found by dlsym are declared with compatible types, not equal ones.
add_compile_options(-fsanitize=${SPARSELT_SANITIZE} -fno-sanitize=function
  -fno-sanitize-recover=all -O1 -gline-tables-only -fno-omit-frame-pointer)
add_link_options(-fsanitize=${SPARSELT_SANITIZE})

add_subdirectory(lib/Model)
add_subdirectory(runtime)
if(BUILD_TESTING)
  add_subdirectory(test/Runtime)
endif()
