//===- Packing.h - Pruning, checking and compressing ------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_CORE_PACKING_H
#define SPARSELT_RUNTIME_CORE_PACKING_H

#include "Core/Context.h"
#include "Core/Signature.h"

namespace sparselt {

/// The arguments of any operation but a matmul.
struct Packing {
  Operation operation;
  sparseltShape shape;
  sparseltMatrix dense = {};
  /// For Compress and Decompress.
  sparseltSparseMatrix sparse = {};
  /// The pruned or quantised matrix, or a check's flag.
  sparseltMatrix result = {};
  /// For Quantize.
  float *scales = nullptr;
};

/// Returns the size of the buffer.
size_t layOutCompressed(sparseltShape shape, const sparseltMatrix &dense,
                        void *buffer, sparseltSparseMatrix &sparse);

Operation getOperation(sparseltPruneMethod method);

void run(const Packing &packing, sparseltStream stream);

/// The kernel that `run` needs, if any.
std::vector<Signature> listKernels(const Packing &packing,
                                   const Context &context);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_PACKING_H
