# `cmake --install`, and the tarball that the target `package` makes of it.

include(CMakePackageConfigHelpers)

# The libraries and the tools find each other by these relative paths.
set_target_properties(sparselt-bench sparselt-compile PROPERTIES
  INSTALL_RPATH $ORIGIN/../lib)
# What is built on the shared MLIR uses that of the machine.
set_property(TARGET sparselt-compile sparselt-opt sparselt-sim SparseLtPlugin SparseLtSimHip
  APPEND PROPERTY INSTALL_RPATH ${LLVM_LIBRARY_DIR})
# The build tree has the same layout. Rewriting a path on install would need
# empty entries as padding, and those stand for the working directory.
set_property(TARGET hipsparselt sparselt sparselt-bench sparselt-compile sparselt-opt
                    sparselt-hipsparse sparselt-sim SparseLtPlugin SparseLtSimHip
             PROPERTY BUILD_WITH_INSTALL_RPATH ON)

function(sparselt_install export)
  while(ARGN)
    list(POP_FRONT ARGN target name)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT ${export} INCLUDES DESTINATION include
            LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
  endwhile()
endfunction()

sparselt_install(hipsparselt-targets hipsparselt hipsparselt)
sparselt_install(SparseLtRuntimeTargets
  sparselt               Runtime
  sparselt-hipsparse     HipSparse
  SparseLtRuntimeHeaders RuntimeHeaders
  SparseLtPlugin         Plugin)
sparselt_install(SparseLtCompilerTargets
  SparseLtCAPI      CAPI
  SparseLtPipelines Compiler
  SparseLtFrontEnd  FrontEnd
  SparseLtPasses    Passes
  SparseLtModel     Model)
install(TARGETS SparseLtCompiler DESTINATION lib)
install(TARGETS sparselt-bench sparselt-compile sparselt-opt sparselt-sim DESTINATION bin)
install(TARGETS SparseLtSimHip DESTINATION lib/sparselt-sim)
install(FILES $<TARGET_FILE_DIR:SparseLtSimHip>/libamdhip64.so.6
        DESTINATION lib/sparselt-sim)

install(DIRECTORY include/ runtime/include/ ${PROJECT_BINARY_DIR}/include/
        DESTINATION include PATTERN *.cpp.inc EXCLUDE)
install(DIRECTORY docs examples licenses DESTINATION share/sparselt)

set(packages ${PROJECT_BINARY_DIR}/packages)
configure_package_config_file(cmake/SparseLtConfig.cmake.in
  ${packages}/SparseLtConfig.cmake INSTALL_DESTINATION lib/cmake/SparseLt)
write_basic_package_version_file(${packages}/SparseLtConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES ${packages}/SparseLtConfig.cmake ${packages}/SparseLtConfigVersion.cmake
              cmake/SparseLtProgram.cmake DESTINATION lib/cmake/SparseLt)
foreach(export SparseLtRuntimeTargets SparseLtCompilerTargets)
  install(EXPORT ${export} NAMESPACE SparseLt:: DESTINATION lib/cmake/SparseLt)
endforeach()

# The drop-in has the version of the hipSPARSELt release that it implements.
file(STRINGS runtime/include/hipsparselt/hipsparselt-version.h release
     REGEX "Version(Major|Minor|Patch)")
list(TRANSFORM release REPLACE ".* " "")
list(JOIN release . release)
write_basic_package_version_file(${packages}/hipsparselt-config-version.cmake
  VERSION ${release} COMPATIBILITY SameMajorVersion)
install(FILES cmake/hipsparselt-config.cmake ${packages}/hipsparselt-config-version.cmake
        DESTINATION lib/cmake/hipsparselt)
install(EXPORT hipsparselt-targets NAMESPACE roc:: DESTINATION lib/cmake/hipsparselt)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME sparselt-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
