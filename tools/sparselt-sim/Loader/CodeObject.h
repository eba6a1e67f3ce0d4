//===- CodeObject.h - A linked AMDGPU ELF and its kernels -------*- C++ -*-===//

#ifndef SPARSELT_SIM_LOADER_CODEOBJECT_H
#define SPARSELT_SIM_LOADER_CODEOBJECT_H

#include "Loader/Kernel.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <vector>

namespace sparselt::sim {

struct CodeObject {
  /// Loads the ELF file at `file`. Its headers give its length, since HIP
  /// passes images without one; `maxBytes` limits it where it is known.
  static llvm::Expected<CodeObject> load(const void *file, uint64_t maxBytes);

  // The kernels point into the image, which only a move keeps in place.
  CodeObject() = default;
  CodeObject(CodeObject &&) = default;
  CodeObject &operator=(CodeObject &&) = default;

  unsigned elfMachine = 0;
  /// The loadable segments, laid out by address.
  std::vector<uint8_t> image;
  std::vector<Kernel> kernels;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_LOADER_CODEOBJECT_H
