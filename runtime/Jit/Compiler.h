//===- Compiler.h - The compiler, loaded on demand --------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_JIT_COMPILER_H
#define SPARSELT_RUNTIME_JIT_COMPILER_H

#include "sparselt-c/Compiler.h"

#include <string>

namespace sparselt {

struct CompiledKernel {
  std::string code;
  /// The launch description's text.
  std::string launch;

  bool operator==(const CompiledKernel &) const = default;
};

using CompileFunction = decltype(sparseltCompile);

/// The entry of the compiler library. Fails with SPARSELT_COMPILER_ERROR.
CompileFunction *loadCompiler();

/// Fails with SPARSELT_COMPILER_ERROR and the compiler's diagnostics.
CompiledKernel compile(const std::string &source, const std::string &target,
                       CompileFunction *entry);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_JIT_COMPILER_H
