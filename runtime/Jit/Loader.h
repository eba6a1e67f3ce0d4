//===- Loader.h - From IR to a loaded program -------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_JIT_LOADER_H
#define SPARSELT_RUNTIME_JIT_LOADER_H

#include "Driver/Program.h"

namespace sparselt {

/// The name of a kernel's entry in the disk cache.
std::string getCacheKey(std::string_view name, const std::string &target,
                        const std::string &source);

/// Loads the program for `source` into the current context: from the disk cache
/// if it is there, and otherwise through the compiler. `name` begins the names
/// of its files.
std::unique_ptr<Program> loadProgram(Driver &driver, std::string_view name,
                                     const std::string &source);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_JIT_LOADER_H
