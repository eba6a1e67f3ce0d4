# Writes OUTPUT, which defines a hash of SOURCES and LLVM_VERSION. The disk
# cache's keys include it, so that one compiler never serves another's kernels.
# It is known without loading the compiler, which need not be installed.

set(hashes "${LLVM_VERSION}")
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} hash)
  string(APPEND hashes " ${hash}")
endforeach()
string(SHA256 id "${hashes}")
file(WRITE ${OUTPUT}
     "#include \"Jit/BuildId.h\"\n"
     "const char sparselt::kCompilerBuildId[] = \"${id}\";\n")
