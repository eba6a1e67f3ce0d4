//===- Packing.h - Pruning, checking and compressing ------------*- C++ -*-===//
//
// The functions of sparselt.h that have the same names, but throwing.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_RUNTIME_CORE_PACKING_H
#define SPARSELT_RUNTIME_CORE_PACKING_H

#include "sparselt.h"

namespace sparselt {

/// Returns the size of the buffer.
size_t layOutCompressed(sparseltShape shape, const sparseltMatrix &dense,
                        void *buffer, sparseltSparseMatrix &sparse);

void prune(sparseltShape shape, const sparseltMatrix &in,
           const sparseltMatrix &out, sparseltPruneMethod method,
           sparseltStream stream);
void check(sparseltShape shape, const sparseltMatrix &in, int32_t *invalid,
           sparseltStream stream);
void compress(sparseltShape shape, const sparseltMatrix &in,
              const sparseltSparseMatrix &out, sparseltStream stream);
void decompress(sparseltShape shape, const sparseltSparseMatrix &in,
                const sparseltMatrix &out, sparseltStream stream);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_PACKING_H
