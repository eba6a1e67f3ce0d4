//===- BuildId.h - Which compiler this runtime was built with ---*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_JIT_BUILDID_H
#define SPARSELT_RUNTIME_JIT_BUILDID_H

namespace sparselt {

/// A hash of the compiler's sources and of LLVM's version; see BuildId.cmake.
extern const char kCompilerBuildId[];

} // namespace sparselt

#endif // SPARSELT_RUNTIME_JIT_BUILDID_H
