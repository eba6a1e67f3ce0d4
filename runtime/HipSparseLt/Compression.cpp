//===- Compression.cpp - Pruning and compression --------------------------===//
//
// Each function comes in two forms, which differ only in how they name the
// structured operand.
//
//===----------------------------------------------------------------------===//

#include "HipSparseLt/Library.h"
#include "HipSparseLt/MatmulDescriptor.h"
#include "HipSparseLt/Plan.h"

using namespace sparselt;
using namespace sparselt::dropin;

/// The operand of a `2` function, with its groups of four along the rows.
static MatrixDescriptor loadSparse(const hipsparseLtHandle_t *handle,
                                   const hipsparseLtMatDescriptor_t *descriptor,
                                   bool isSparseA, hipsparseOperation_t op) {
  bool isTransposed = transposes(op) == isSparseA;
  load<Handle>(handle);
  return load<MatrixDescriptor>(descriptor).getTransposed(isTransposed);
}

static void requireStructured(const MatrixDescriptor &matrix) {
  requireSupport(matrix.isStructured, "the descriptor must be structured");
}

static sparseltPruneMethod translateMethod(hipsparseLtPruneAlg_t pruneAlg) {
  requireKnown(pruneAlg, HIPSPARSELT_PRUNE_SPMMA_STRIP);
  return pruneAlg == HIPSPARSELT_PRUNE_SPMMA_TILE ? SPARSELT_PRUNE_TILE
                                                  : SPARSELT_PRUNE_STRIP;
}

static void prune(const MatrixDescriptor &matrix, const void *in, void *out,
                  sparseltPruneMethod method, hipStream_t stream) {
  requirePointers(in, out);
  requireStructured(matrix);
  sparseltMatrix from = matrix.getMatrix(in), to = matrix.getMatrix(out);
  check(sparseltPrune(matrix.getShape(), &from, &to, method, stream));
}

static void checkPruned(const MatrixDescriptor &matrix, const void *in,
                        int *invalid, hipStream_t stream) {
  requirePointers(in, invalid);
  requireStructured(matrix);
  sparseltMatrix from = matrix.getMatrix(in);
  check(sparseltCheck(matrix.getShape(), &from, invalid, stream));
}

static void getSizes(const MatrixDescriptor &matrix, size_t *compressedSize,
                     size_t *compressBufferSize) {
  requirePointers(compressedSize, compressBufferSize);
  requireStructured(matrix);
  matrix.getCompressed(nullptr, compressedSize);
  *compressBufferSize = 0;
}

static void compress(const MatrixDescriptor &matrix, const void *dense,
                     void *compressed, hipStream_t stream) {
  requirePointers(dense, compressed);
  requireStructured(matrix);
  log(LogLevel::Hints, "hipsparseLtSpMMACompress",
      "a group's third and fourth non-zeros are dropped; "
      "hipsparseLtSpMMAPruneCheck finds such groups");
  sparseltMatrix from = matrix.getMatrix(dense);
  sparseltSparseMatrix to = matrix.getCompressed(compressed);
  check(sparseltCompress(matrix.getShape(), &from, &to, stream));
}

hipsparseStatus_t
hipsparseLtSpMMAPrune(const hipsparseLtHandle_t *handle,
                      const hipsparseLtMatmulDescriptor_t *matmulDescr,
                      const void *in, void *out, hipsparseLtPruneAlg_t pruneAlg,
                      hipStream_t stream) {
  return API_CALL(handle, matmulDescr, in, out, pruneAlg, stream).run([&] {
    sparseltPruneMethod method = translateMethod(pruneAlg);
    prune(loadProduct(handle, matmulDescr).getSparse(), in, out, method,
          stream);
  });
}

hipsparseStatus_t
hipsparseLtSpMMAPrune2(const hipsparseLtHandle_t *handle,
                       const hipsparseLtMatDescriptor_t *sparseMatDescr,
                       int isSparseA, hipsparseOperation_t op, const void *in,
                       void *out, hipsparseLtPruneAlg_t pruneAlg,
                       hipStream_t stream) {
  return API_CALL(handle, sparseMatDescr, isSparseA, op, in, out, pruneAlg,
                  stream)
      .run([&] {
        sparseltPruneMethod method = translateMethod(pruneAlg);
        prune(loadSparse(handle, sparseMatDescr, isSparseA, op), in, out,
              method, stream);
      });
}

hipsparseStatus_t
hipsparseLtSpMMAPruneCheck(const hipsparseLtHandle_t *handle,
                           const hipsparseLtMatmulDescriptor_t *matmulDescr,
                           const void *in, int *invalid, hipStream_t stream) {
  return API_CALL(handle, matmulDescr, in, invalid, stream).run([&] {
    checkPruned(loadProduct(handle, matmulDescr).getSparse(), in, invalid,
                stream);
  });
}

hipsparseStatus_t
hipsparseLtSpMMAPruneCheck2(const hipsparseLtHandle_t *handle,
                            const hipsparseLtMatDescriptor_t *sparseMatDescr,
                            int isSparseA, hipsparseOperation_t op,
                            const void *in, int *invalid, hipStream_t stream) {
  return API_CALL(handle, sparseMatDescr, isSparseA, op, in, invalid, stream)
      .run([&] {
        checkPruned(loadSparse(handle, sparseMatDescr, isSparseA, op), in,
                    invalid, stream);
      });
}

hipsparseStatus_t hipsparseLtSpMMACompressedSize(
    const hipsparseLtHandle_t *handle, const hipsparseLtMatmulPlan_t *plan,
    size_t *compressedSize, size_t *compressBufferSize) {
  return API_CALL(handle, plan, compressedSize, compressBufferSize).run([&] {
    getSizes(loadPlan(handle, plan).product.getSparse(), compressedSize,
             compressBufferSize);
  });
}

hipsparseStatus_t hipsparseLtSpMMACompressedSize2(
    const hipsparseLtHandle_t *handle,
    const hipsparseLtMatDescriptor_t *sparseMatDescr, size_t *compressedSize,
    size_t *compressBufferSize) {
  return API_CALL(handle, sparseMatDescr, compressedSize, compressBufferSize)
      .run([&] {
        // The size is the same for either side and either operation.
        getSizes(loadSparse(handle, sparseMatDescr, true,
                            HIPSPARSE_OPERATION_NON_TRANSPOSE),
                 compressedSize, compressBufferSize);
      });
}

hipsparseStatus_t hipsparseLtSpMMACompress(const hipsparseLtHandle_t *handle,
                                           const hipsparseLtMatmulPlan_t *plan,
                                           const void *dense, void *compressed,
                                           void *compressBuffer,
                                           hipStream_t stream) {
  return API_CALL(handle, plan, dense, compressed, compressBuffer, stream)
      .run([&] {
        compress(loadPlan(handle, plan).product.getSparse(), dense, compressed,
                 stream);
      });
}

hipsparseStatus_t
hipsparseLtSpMMACompress2(const hipsparseLtHandle_t *handle,
                          const hipsparseLtMatDescriptor_t *sparseMatDescr,
                          int isSparseA, hipsparseOperation_t op,
                          const void *dense, void *compressed,
                          void *compressBuffer, hipStream_t stream) {
  return API_CALL(handle, sparseMatDescr, isSparseA, op, dense, compressed,
                  compressBuffer, stream)
      .run([&] {
        compress(loadSparse(handle, sparseMatDescr, isSparseA, op), dense,
                 compressed, stream);
      });
}
