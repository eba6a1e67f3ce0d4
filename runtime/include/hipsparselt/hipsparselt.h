/*===- hipsparselt.h - The hipSPARSELt API ------------------------*- C -*-===*\
|*
|* sparselt's implementation of the API of AMD's hipSPARSELt, compatible with it
|* in source and in binary. docs/hipsparselt-api.md lists the differences.
|*
\*===----------------------------------------------------------------------===*/

#ifndef HIPSPARSELT_H
#define HIPSPARSELT_H

#include <hipsparselt/hipsparselt-export.h>
#include <hipsparselt/hipsparselt-platform.h>
#include <hipsparselt/hipsparselt-version.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The caller allocates these. They own nothing, and may be copied. The library
 * also accepts the 11024-byte, unaligned structs of older headers. */
#define HIPSPARSELT_OPAQUE(name)                                               \
  typedef struct name {                                                        \
    __attribute__((aligned(16))) uint8_t data[512];                            \
  } name /* NOLINT(bugprone-macro-parentheses) */

HIPSPARSELT_OPAQUE(hipsparseLtHandle_t);
HIPSPARSELT_OPAQUE(hipsparseLtMatDescriptor_t);
HIPSPARSELT_OPAQUE(hipsparseLtMatmulDescriptor_t);
HIPSPARSELT_OPAQUE(hipsparseLtMatmulAlgSelection_t);
HIPSPARSELT_OPAQUE(hipsparseLtMatmulPlan_t);

#undef HIPSPARSELT_OPAQUE

typedef enum HIPSPARSELT_INT {
  /* 2:4, or 1:2 for float. */
  HIPSPARSELT_SPARSITY_50_PERCENT,
} hipsparseLtSparsity_t;

typedef enum HIPSPARSELT_INT {
  /* int32_t, at least 1. */
  HIPSPARSELT_MAT_NUM_BATCHES,
  /* int64_t, in elements; 0 shares one matrix among the batches. */
  HIPSPARSELT_MAT_BATCH_STRIDE,
} hipsparseLtMatDescAttribute_t;

typedef enum HIPSPARSELT_INT {
  /* NVIDIA only. Sums are kept in f32 all the same. */
  HIPSPARSELT_COMPUTE_16F,
  HIPSPARSELT_COMPUTE_32I,
  HIPSPARSELT_COMPUTE_32F,
  /* Obsolete, and refused. */
  HIPSPARSELT_COMPUTE_TF32,
  HIPSPARSELT_COMPUTE_TF32_FAST,
} hipsparseLtComputetype_t;

/* Switches are int32_t and parameters float. One activation is on at a time. */
typedef enum HIPSPARSELT_INT {
  HIPSPARSELT_MATMUL_ACTIVATION_RELU = 0,
  HIPSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND = 1,
  HIPSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD = 2,
  HIPSPARSELT_MATMUL_ACTIVATION_GELU = 3,
  /* Also switches GeLU on. */
  HIPSPARSELT_MATMUL_ACTIVATION_GELU_SCALING = 4,
  HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING = 5,
  /* NVIDIA only. Implies the alpha vector. */
  HIPSPARSELT_MATMUL_BETA_VECTOR_SCALING = 6,
  /* int64_t: elements between the biases of two batches. */
  HIPSPARSELT_MATMUL_BIAS_STRIDE = 7,
  /* A device pointer to one element for each row of D, or NULL. */
  HIPSPARSELT_MATMUL_BIAS_POINTER = 8,
  HIPSPARSELT_MATMUL_ACTIVATION_ABS = 9,
  HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU = 10,
  HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU_ALPHA = 11,
  HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID = 12,
  HIPSPARSELT_MATMUL_ACTIVATION_TANH = 13,
  HIPSPARSELT_MATMUL_ACTIVATION_TANH_ALPHA = 14,
  HIPSPARSELT_MATMUL_ACTIVATION_TANH_BETA = 15,
  /* hipDataType. */
  HIPSPARSELT_MATMUL_BIAS_TYPE = 16,
  /* NVIDIA only: a hint, which is stored and not used. */
  HIPSPARSELT_MATMUL_SPARSE_MAT_POINTER = 17,
  /* A device pointer to G, or NULL. The result y becomes G * y + G. */
  HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER = 18,
  /* Set it to the descriptor of G itself, with the size of a pointer. */
  HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC = 19,
} hipsparseLtMatmulDescAttribute_t;

typedef enum HIPSPARSELT_INT {
  HIPSPARSELT_MATMUL_ALG_DEFAULT,
} hipsparseLtMatmulAlg_t;

/* All are int32_t. */
typedef enum HIPSPARSELT_INT {
  HIPSPARSELT_MATMUL_ALG_CONFIG_ID = 0,
  /* Read only: how many configurations there are. */
  HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID = 1,
  HIPSPARSELT_MATMUL_SEARCH_ITERATIONS = 2,
  HIPSPARSELT_MATMUL_SPLIT_K = 3,
  /* Both read only. */
  HIPSPARSELT_MATMUL_SPLIT_K_MODE = 4,
  HIPSPARSELT_MATMUL_SPLIT_K_BUFFERS = 5,
} hipsparseLtMatmulAlgAttribute_t;

typedef enum HIPSPARSELT_INT {
  /* Keeps two in each row and column of each 4x4 block. */
  HIPSPARSELT_PRUNE_SPMMA_TILE = 0,
  /* Keeps the two largest magnitudes of each group of four. */
  HIPSPARSELT_PRUNE_SPMMA_STRIP = 1,
} hipsparseLtPruneAlg_t;

typedef enum HIPSPARSELT_INT {
  HIPSPARSELT_SPLIT_K_MODE_ONE_KERNEL = 0,
  HIPSPARSELT_SPLIT_K_MODE_TWO_KERNELS = 1,
} hipsparseLtSplitKMode_t;

/*===----------------------------------------------------------------------===*\
|* The library
\*===----------------------------------------------------------------------===*/

/* Loads the GPU driver now rather than in the first call. */
HIPSPARSELT_EXPORT
void hipsparseLtInitialize(void);

/* Fails with ARCH_MISMATCH if there is no supported GPU. Reads the logging
 * variables. The handle serves every thread and device. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtInit(hipsparseLtHandle_t *handle);

HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtDestroy(const hipsparseLtHandle_t *handle);

/* 100000 * major + 100 * minor + patch. The handle is ignored. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtGetVersion(const hipsparseLtHandle_t *handle,
                                        int *version);

HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtGetProperty(hipLibraryPropertyType propertyType,
                                         int *value);

/* Writes a string of at most 64 bytes. The handle is ignored. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtGetGitRevision(hipsparseLtHandle_t handle,
                                            char *rev);

/* The current device's target, such as "gfx942". The caller frees it. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtGetArchName(char **archName);

/*===----------------------------------------------------------------------===*\
|* Matrix descriptors
\*===----------------------------------------------------------------------===*/

/* Rows and columns are multiples of 8, or of 16 for one-byte types. `alignment`
 * is ignored: kernels adapt to the pointers that they get. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtDenseDescriptorInit(
    const hipsparseLtHandle_t *handle, hipsparseLtMatDescriptor_t *matDescr,
    int64_t rows, int64_t cols, int64_t ld, uint32_t alignment,
    hipDataType valueType, hipsparseOrder_t order);

HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtStructuredDescriptorInit(
    const hipsparseLtHandle_t *handle, hipsparseLtMatDescriptor_t *matDescr,
    int64_t rows, int64_t cols, int64_t ld, uint32_t alignment,
    hipDataType valueType, hipsparseOrder_t order,
    hipsparseLtSparsity_t sparsity);

HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtMatDescriptorDestroy(const hipsparseLtMatDescriptor_t *matDescr);

HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtMatDescSetAttribute(const hipsparseLtHandle_t *handle,
                               hipsparseLtMatDescriptor_t *matDescr,
                               hipsparseLtMatDescAttribute_t matAttribute,
                               const void *data, size_t dataSize);

HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtMatDescGetAttribute(const hipsparseLtHandle_t *handle,
                               const hipsparseLtMatDescriptor_t *matDescr,
                               hipsparseLtMatDescAttribute_t matAttribute,
                               void *data, size_t dataSize);

/*===----------------------------------------------------------------------===*\
|* Matmul descriptors, selections and plans
\*===----------------------------------------------------------------------===*/

/* Exactly one of A and B is structured. The result refers to the four matrix
 * descriptors, which must stay in place while it is used. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtMatmulDescriptorInit(
    const hipsparseLtHandle_t *handle,
    hipsparseLtMatmulDescriptor_t *matmulDescr, hipsparseOperation_t opA,
    hipsparseOperation_t opB, const hipsparseLtMatDescriptor_t *matA,
    const hipsparseLtMatDescriptor_t *matB,
    const hipsparseLtMatDescriptor_t *matC,
    const hipsparseLtMatDescriptor_t *matD,
    hipsparseLtComputetype_t computeType);

HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtMatmulDescSetAttribute(
    const hipsparseLtHandle_t *handle,
    hipsparseLtMatmulDescriptor_t *matmulDescr,
    hipsparseLtMatmulDescAttribute_t matmulAttribute, const void *data,
    size_t dataSize);

HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtMatmulDescGetAttribute(
    const hipsparseLtHandle_t *handle,
    const hipsparseLtMatmulDescriptor_t *matmulDescr,
    hipsparseLtMatmulDescAttribute_t matmulAttribute, void *data,
    size_t dataSize);

/* Lists the problem's schedules, the cost model's choice first. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtMatmulAlgSelectionInit(
    const hipsparseLtHandle_t *handle,
    hipsparseLtMatmulAlgSelection_t *algSelection,
    const hipsparseLtMatmulDescriptor_t *matmulDescr,
    hipsparseLtMatmulAlg_t alg);

HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtMatmulAlgSelectionDestroy(
    const hipsparseLtMatmulAlgSelection_t *algSelection);

HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtMatmulAlgSetAttribute(const hipsparseLtHandle_t *handle,
                                 hipsparseLtMatmulAlgSelection_t *algSelection,
                                 hipsparseLtMatmulAlgAttribute_t attribute,
                                 const void *data, size_t dataSize);

HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtMatmulAlgGetAttribute(
    const hipsparseLtHandle_t *handle,
    const hipsparseLtMatmulAlgSelection_t *algSelection,
    hipsparseLtMatmulAlgAttribute_t attribute, void *data, size_t dataSize);

/* Compiles the kernel unless it is cached. The plan copies the descriptors, and
 * refers to the selection. */
HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtMatmulPlanInit(const hipsparseLtHandle_t *handle,
                          hipsparseLtMatmulPlan_t *plan,
                          const hipsparseLtMatmulDescriptor_t *matmulDescr,
                          const hipsparseLtMatmulAlgSelection_t *algSelection);

/* Never blocks; the plan's kernels may still be running. */
HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtMatmulPlanDestroy(const hipsparseLtMatmulPlan_t *plan);

/* The bytes that the selection's current configuration needs. */
HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtMatmulGetWorkspace(const hipsparseLtHandle_t *handle,
                              const hipsparseLtMatmulPlan_t *plan,
                              size_t *workspaceSize);

/*===----------------------------------------------------------------------===*\
|* Matmul
\*===----------------------------------------------------------------------===*/

/* Queues D = activation(alpha * op(A) * op(B) + beta * C + bias) on streams[0].
 * The structured operand is compressed. alpha and beta point to host floats, or
 * with vector scaling to one device float for each row of D. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtMatmul(const hipsparseLtHandle_t *handle,
                                    const hipsparseLtMatmulPlan_t *plan,
                                    const void *alpha, const void *a,
                                    const void *b, const void *beta,
                                    const void *c, void *d, void *workspace,
                                    hipStream_t *streams, int32_t numStreams);

/* Times the configurations that need no more workspace than the current one,
 * and stores the fastest in the plan's selection. Blocks, and overwrites D. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtMatmulSearch(const hipsparseLtHandle_t *handle,
                                          hipsparseLtMatmulPlan_t *plan,
                                          const void *alpha, const void *a,
                                          const void *b, const void *beta,
                                          const void *c, void *d,
                                          void *workspace, hipStream_t *streams,
                                          int32_t numStreams);

/*===----------------------------------------------------------------------===*\
|* Pruning and compression
\*===----------------------------------------------------------------------===*/

/* Zeroes half of the structured operand. `in` may be `out`. */
HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtSpMMAPrune(const hipsparseLtHandle_t *handle,
                      const hipsparseLtMatmulDescriptor_t *matmulDescr,
                      const void *in, void *out, hipsparseLtPruneAlg_t pruneAlg,
                      hipStream_t stream);

HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtSpMMAPrune2(const hipsparseLtHandle_t *handle,
                       const hipsparseLtMatDescriptor_t *sparseMatDescr,
                       int isSparseA, hipsparseOperation_t op, const void *in,
                       void *out, hipsparseLtPruneAlg_t pruneAlg,
                       hipStream_t stream);

/* Sets the device int `*invalid` to 0 if the operand is 2:4, and else to 1. */
HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtSpMMAPruneCheck(const hipsparseLtHandle_t *handle,
                           const hipsparseLtMatmulDescriptor_t *matmulDescr,
                           const void *in, int *invalid, hipStream_t stream);

HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtSpMMAPruneCheck2(const hipsparseLtHandle_t *handle,
                            const hipsparseLtMatDescriptor_t *sparseMatDescr,
                            int isSparseA, hipsparseOperation_t op,
                            const void *in, int *invalid, hipStream_t stream);

/* `*compressBufferSize` is always 0. */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtSpMMACompressedSize(
    const hipsparseLtHandle_t *handle, const hipsparseLtMatmulPlan_t *plan,
    size_t *compressedSize, size_t *compressBufferSize);

HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtSpMMACompressedSize2(
    const hipsparseLtHandle_t *handle,
    const hipsparseLtMatDescriptor_t *sparseMatDescr, size_t *compressedSize,
    size_t *compressBufferSize);

/* Writes the format of docs/compressed-format.md. `compressBuffer` is unused.
 */
HIPSPARSELT_EXPORT
hipsparseStatus_t hipsparseLtSpMMACompress(const hipsparseLtHandle_t *handle,
                                           const hipsparseLtMatmulPlan_t *plan,
                                           const void *dense, void *compressed,
                                           void *compressBuffer,
                                           hipStream_t stream);

HIPSPARSELT_EXPORT
hipsparseStatus_t
hipsparseLtSpMMACompress2(const hipsparseLtHandle_t *handle,
                          const hipsparseLtMatDescriptor_t *sparseMatDescr,
                          int isSparseA, hipsparseOperation_t op,
                          const void *dense, void *compressed,
                          void *compressBuffer, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif /* HIPSPARSELT_H */
