/*===- sparselt.h - 2:4 sparse matrix multiplication --------------*- C -*-===*\
|*
|* There are no handles and no plans. A call describes its whole problem, finds
|* the kernel in a process-wide cache, and queues it on a stream of the calling
|* thread's current device. Every function is thread safe. docs/c-api.md is the
|* manual.
|*
\*===----------------------------------------------------------------------===*/

#ifndef SPARSELT_H
#define SPARSELT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SPARSELT_API __attribute__((visibility("default")))

/* As in C, an enum can hold any int, so that a wrong value gets a status. */
#ifdef __cplusplus
#define SPARSELT_INT : int
extern "C" {
#else
#define SPARSELT_INT
#endif

typedef enum SPARSELT_INT {
  SPARSELT_SUCCESS,
  /* An argument breaks a rule. */
  SPARSELT_INVALID_ARGUMENT,
  /* The arguments are sound, but this device has no kernel for them. */
  SPARSELT_UNSUPPORTED,
  /* There is no GPU, or it is not one of the targets. */
  SPARSELT_NO_DEVICE,
  SPARSELT_OUT_OF_MEMORY,
  /* The kernel is not cached, and the compiler is absent or failed. */
  SPARSELT_COMPILER_ERROR,
  /* A call to HIP or CUDA failed. */
  SPARSELT_DRIVER_ERROR,
  SPARSELT_INTERNAL_ERROR,
} sparseltStatus;

/* Why this thread's last failed call failed. Valid until the next one does. */
SPARSELT_API const char *sparseltGetLastError(void);

/* The library's version, such as "0.1.0". */
SPARSELT_API const char *sparseltGetVersion(void);

typedef enum SPARSELT_INT {
  /* Marks an optional operand as absent. */
  SPARSELT_NONE,
  SPARSELT_F16,
  SPARSELT_BF16,
  SPARSELT_F32,
  SPARSELT_I8,
  SPARSELT_I32,
  SPARSELT_E4M3,
  SPARSELT_E5M2,
  SPARSELT_E4M3_FNUZ,
  SPARSELT_E5M2_FNUZ,
  /* Only for sparseltSpmm. A complex number has its real part first. */
  SPARSELT_F64,
  SPARSELT_COMPLEX_F32,
  SPARSELT_COMPLEX_F64,
} sparseltType;

/* A hipStream_t or a cudaStream_t. NULL is the default stream. */
typedef void *sparseltStream;

typedef struct {
  /* Such as "AMD Instinct MI300X" and "gfx942". Valid for ever. */
  const char *name;
  const char *target;
  int32_t computeUnits;
  /* Bit `type` is set if the device multiplies matrices of that type. */
  uint32_t inputTypes;
} sparseltDeviceInfo;

/* Describes the calling thread's current device. */
SPARSELT_API sparseltStatus sparseltGetDeviceInfo(sparseltDeviceInfo *info);

/*===----------------------------------------------------------------------===*\
|* Matrices
\*===----------------------------------------------------------------------===*/

/* Device memory whose element (b, i, j) lies b * batchStride + i * rowStride +
 * j * columnStride elements after `data`. Either the row or the column stride
 * is 1. An input repeats along an axis whose stride is 0; only the operands of
 * an epilogue may do so along rows or columns. */
typedef struct {
  void *data;
  sparseltType type;
  int64_t rowStride, columnStride, batchStride;
} sparseltMatrix;

/* A compressed rows x k matrix; see docs/compressed-format.md. */
typedef struct {
  /* The rows x k/2 elements that are kept. */
  sparseltMatrix values;
  /* rows x k/8 (for F32: k/4) bytes of type I8, with a column stride of 1. */
  sparseltMatrix positions;
} sparseltSparseMatrix;

/* `batch` matrices of rows x k, with groups of four along k. Sizes are at most
 * 2^30 and may be 0; k is a multiple of 8. */
typedef struct {
  int64_t batch, rows, k;
} sparseltShape;

/* Lays out the compressed form of `dense`, whose `data` is ignored, in one
 * buffer, as hipSPARSELt does. `buffer` may be NULL to ask for the size, and
 * either result may be NULL. Needs no device. */
SPARSELT_API sparseltStatus sparseltLayOutCompressed(
    sparseltShape shape, const sparseltMatrix *dense, void *buffer,
    sparseltSparseMatrix *sparse, size_t *bytes);

typedef enum SPARSELT_INT {
  /* Keeps the two largest magnitudes of each group. */
  SPARSELT_PRUNE_STRIP,
  /* Keeps two in each row and column of each 4x4 block. The rows must be a
   * multiple of 4. */
  SPARSELT_PRUNE_TILE,
} sparseltPruneMethod;

/* Zeroes half of the elements. `in` and `out` may be the same matrix. */
SPARSELT_API sparseltStatus sparseltPrune(sparseltShape shape,
                                          const sparseltMatrix *in,
                                          const sparseltMatrix *out,
                                          sparseltPruneMethod method,
                                          sparseltStream stream);

/* Sets `*invalid`, in device memory, to 1 if a group has more than two
 * non-zeros, and else to 0. */
SPARSELT_API sparseltStatus sparseltCheck(sparseltShape shape,
                                          const sparseltMatrix *in,
                                          int32_t *invalid,
                                          sparseltStream stream);

/* Keeps the first two non-zeros of each group. */
SPARSELT_API sparseltStatus sparseltCompress(sparseltShape shape,
                                             const sparseltMatrix *in,
                                             const sparseltSparseMatrix *out,
                                             sparseltStream stream);

SPARSELT_API sparseltStatus sparseltDecompress(sparseltShape shape,
                                               const sparseltSparseMatrix *in,
                                               const sparseltMatrix *out,
                                               sparseltStream stream);

/* Rounds each row of `in` (F16, BF16 or F32) to `out` (I8 or an fp8), scaled so
 * that its largest magnitude becomes the largest of that type. `scales`, in
 * device memory, receives for each of the batch * rows rows the factor that
 * undoes this. */
SPARSELT_API sparseltStatus sparseltQuantize(sparseltShape shape,
                                             const sparseltMatrix *in,
                                             const sparseltMatrix *out,
                                             float *scales,
                                             sparseltStream stream);

/*===----------------------------------------------------------------------===*\
|* Matmul
\*===----------------------------------------------------------------------===*/

/* Functions of x, where p is the problem's `activationParameters`. */
typedef enum SPARSELT_INT {
  SPARSELT_IDENTITY,
  /* x > 0 ? x : 0 */
  SPARSELT_RELU,
  /* min(x > p[0] ? x : 0, p[1]) */
  SPARSELT_CLIPPED_RELU,
  /* x > 0 ? x : p[0] * x */
  SPARSELT_LEAKY_RELU,
  /* The tanh form. */
  SPARSELT_GELU,
  /* p[0] * gelu(x) */
  SPARSELT_SCALED_GELU,
  SPARSELT_SIGMOID,
  /* p[1] * tanh(p[0] * x) */
  SPARSELT_TANH,
  SPARSELT_ABS,
} sparseltActivation;

/* Lets NVIDIA's fp8 instructions keep sums in their own inexact accumulator. */
#define SPARSELT_FAST_ACCUMULATION 1u
/* A has 2m rows: m of a gate, then m of an up projection. The epilogue gets one
 * sum of each. */
#define SPARSELT_PAIRED 2u
/* The batches are experts, which share the n columns of B and D: each takes the
 * next `tokenCounts[expert]` of them. */
#define SPARSELT_GROUPED 4u

#define SPARSELT_MAX_OPERANDS 32

/* What a name in an epilogue stands for. */
typedef struct {
  const char *name;
  /* m x n. Strides of 0 make it a vector, or one number. */
  sparseltMatrix matrix;
  /* The operand, if the matrix is all zero. */
  float scalar;
} sparseltOperand;

/* With A sparse m x k, B dense k x n, and everything else m x n:
 *
 *   y = activation(alpha * (A B) + beta * C + bias)
 *   D = gate * y + gate, or y if there is no gate
 *
 * Start from sparseltInitProblem. Later versions only append fields. */
typedef struct {
  size_t structSize;
  /* At most 2^30, and possibly 0. k is a multiple of 8. */
  int64_t batch, m, n, k;
  sparseltSparseMatrix a;
  sparseltMatrix b, d;

  /* If alpha is 0, A and B are not read. If beta is 0, C is not. */
  float alpha, beta;
  /* All optional. A vector is a matrix with a stride of 0: one value for each
   * row has the strides {1, 0}, and one for each column {0, 1}. The F32 vectors
   * of alphas and betas replace the scalars. C may be D. */
  sparseltMatrix c, alphaVector, betaVector, bias, gate;
  sparseltActivation activation;
  float activationParameters[2];
  uint32_t flags;

  /* Which of the problem's schedules to use; 0 is the cost model's choice. */
  int32_t scheduleIndex;
  /* If positive, k is split into this many parts, or into the most below that
   * which the schedule allows. */
  int32_t splitK;
  /* If not NULL, the text of any schedule, which overrides both. */
  const char *schedule;

  /* If not NULL, a formula that takes the place of the one above, such as
   * "pre = sum * scale + bias; gelu(pre)". See docs/epilogues.md. */
  const char *epilogue;
  const sparseltOperand *operands;
  int32_t numOperands;
  /* With SPARSELT_GROUPED, `batch` counts in device memory. */
  const int32_t *tokenCounts;
} sparseltProblem;

/* One batch, alpha = 1, and no operands. */
static inline void sparseltInitProblem(sparseltProblem *problem) {
  memset(problem, 0, sizeof *problem);
  problem->structSize = sizeof *problem;
  problem->batch = 1;
  problem->alpha = 1;
}

/* Compiles and loads the kernel, and tells how much workspace it needs. Data
 * pointers may be NULL, which stands for 16-byte aligned ones. The size serves
 * pointers of every alignment and every alpha and beta. */
SPARSELT_API sparseltStatus
sparseltPrepareMatmul(const sparseltProblem *problem, size_t *workspaceBytes);

/* As a workspace's size: whatever is left of its allocation. */
#define SPARSELT_REST_OF_ALLOCATION ((size_t)-1)

/* Queues the matmul, preparing it first if need be. Never allocates device
 * memory or synchronises. The workspace may have any alignment and content. */
SPARSELT_API sparseltStatus sparseltMatmul(const sparseltProblem *problem,
                                           void *workspace,
                                           size_t workspaceBytes,
                                           sparseltStream stream);

/* How many values `scheduleIndex` can take. The list depends on the device and
 * on the sizes, types and strides of A, B and D, but on no pointer. */
SPARSELT_API sparseltStatus
sparseltCountSchedules(const sparseltProblem *problem, int32_t *count);

typedef struct {
  /* Such as "smfmac_16x16x32_b16/128x128x64/w2x2/s2/k1/c1x1/b8". */
  char text[124];
  int32_t splitK;
} sparseltScheduleInfo;

/* The schedule that sparseltMatmul would use. Compiles nothing. */
SPARSELT_API sparseltStatus sparseltGetSchedule(const sparseltProblem *problem,
                                                sparseltScheduleInfo *info);

/* Times `iterations` runs of every listed schedule that fits the workspace, and
 * gives the index of the fastest. Blocks, and overwrites D on each run. */
SPARSELT_API sparseltStatus sparseltSearchMatmul(
    const sparseltProblem *problem, void *workspace, size_t workspaceBytes,
    sparseltStream stream, int32_t iterations, int32_t *scheduleIndex);

/*===----------------------------------------------------------------------===*\
|* Matrices stored by rows; see docs/spmm.md
\*===----------------------------------------------------------------------===*/

typedef enum SPARSELT_INT {
  /* Row i has the entries from offsets[i] to offsets[i + 1]. */
  SPARSELT_CSR,
  /* The same, where rows, columns and entries are those of square blocks. */
  SPARSELT_BSR,
  /* Entry j of row i is number j * rows + i. There are no offsets. */
  SPARSELT_ELL,
  /* Slice s is an ELL matrix of sliceHeight rows, with the entries from
   * offsets[s] to offsets[s + 1]. MAGMA calls this SELL-P. */
  SPARSELT_SLICED_ELL,
} sparseltRowFormat;

/* All arrays are in device memory. Fields that a format lacks stay 0. */
typedef struct {
  sparseltRowFormat format;
  /* F32, F64, COMPLEX_F32 or COMPLEX_F64. */
  sparseltType type;
  /* In elements, for BSR too. At most 2^30. */
  int64_t rows, columns;
  /* The stored elements, or for BSR blocks. Below 2^31. */
  int64_t entries;
  const void *values;
  /* In both kinds of ELL, a column below `indexBase` marks padding. */
  const int32_t *columnIndices;
  const int32_t *offsets;
  /* 0 or 1: the number of the first column, and of the first entry. */
  int32_t indexBase;
  int32_t blockSize;
  /* If not 0, the elements of each block are stored column by column. */
  int32_t hasColumnMajorBlocks;
  int32_t sliceHeight;
  /* The most entries in a row, or 0 if that is unknown. If it is small, the
   * launch that balances long rows is saved. A wrong one only costs time. */
  int64_t longestRow;
} sparseltRowMatrix;

/* Copies the indices to the host, after the stream's work, and fails with a
 * message that names the first wrong one. `longestRow` may be NULL. */
SPARSELT_API sparseltStatus sparseltCheckIndices(const sparseltRowMatrix *a,
                                                 int64_t *longestRow,
                                                 sparseltStream stream);

/* Device memory whose element (i, j) lies i * rowStride + j * columnStride
 * elements after `data`. Each column is a vector. If there are several, one of
 * the strides is 1. */
typedef struct {
  void *data;
  sparseltType type;
  int64_t rows, columns, rowStride, columnStride;
} sparseltVectors;

typedef struct {
  double real, imaginary;
  /* If not NULL, device memory that holds the number instead, in A's type. */
  const void *onDevice;
} sparseltScalar;

/* Calls sparseltCheckIndices first, and so waits for the stream. */
#define SPARSELT_CHECK_INDICES 8u

/* y = alpha * (A - shift * I) x + beta * y
 *
 * Start from sparseltInitSpmm. Later versions only append fields. */
typedef struct {
  size_t structSize;
  sparseltRowMatrix a;
  /* Both have A's type, and must not overlap. */
  sparseltVectors x, y;
  /* If alpha is 0, no NaN of A or x reaches y. If beta is 0, y is not read. A
   * shift needs a square A. */
  sparseltScalar alpha, beta, shift;
  uint32_t flags;
  /* If not NULL, the text of the schedule to use. */
  const char *schedule;
} sparseltSpmmProblem;

/* alpha = 1, and all else 0. */
static inline void sparseltInitSpmm(sparseltSpmmProblem *problem) {
  memset(problem, 0, sizeof *problem);
  problem->structSize = sizeof *problem;
  problem->alpha.real = 1;
}

/* Compiles and loads the kernels, and tells how much workspace they need. Data
 * pointers may be NULL, which stands for 16-byte aligned ones. */
SPARSELT_API sparseltStatus
sparseltPrepareSpmm(const sparseltSpmmProblem *problem, size_t *workspaceBytes);

/* Queues the product, preparing it first if need be. Does not synchronise. With
 * a NULL workspace it takes one from a pool, in the order of the stream. */
SPARSELT_API sparseltStatus sparseltSpmm(const sparseltSpmmProblem *problem,
                                         void *workspace, size_t workspaceBytes,
                                         sparseltStream stream);

/* The schedule that sparseltSpmm would use. Compiles nothing. */
SPARSELT_API sparseltStatus sparseltGetSpmmSchedule(
    const sparseltSpmmProblem *problem, sparseltScheduleInfo *info);

/*===----------------------------------------------------------------------===*\
|* For frameworks
\*===----------------------------------------------------------------------===*/

/* Makes `*device` the calling thread's current device, and sets it to the one
 * that was. So a second call undoes the first. */
SPARSELT_API sparseltStatus sparseltExchangeDevice(int32_t *device);

/* The rest work on host memory, and need no device. If a group breaks a rule,
 * the status is SPARSELT_INVALID_ARGUMENT and the message names the first. */

/* Requires at most two non-zeros in each group of 8-bit or 16-bit elements. */
SPARSELT_API sparseltStatus sparseltCheckOnHost(sparseltShape shape,
                                                const sparseltMatrix *in);

/* Requires rising pairs in contiguous positions of k/8 bytes a row. */
SPARSELT_API sparseltStatus sparseltCheckPositions(sparseltShape shape,
                                                   const uint8_t *positions);

/* Makes such positions of a mask in which bit j of a row's byte b marks column
 * 8b + j. Requires two marks in each group. Works in place too. */
SPARSELT_API sparseltStatus sparseltConvertBitmask(sparseltShape shape,
                                                   const uint8_t *bitmask,
                                                   uint8_t *positions);

/* Turns scaled values into E4M3 or E4M3_FNUZ, from the other, in place. To FNUZ
 * the products are exact; from it, values below 2^-6 lose their last bit. */
SPARSELT_API sparseltStatus sparseltConvertE4M3(sparseltType to,
                                                uint8_t *values,
                                                size_t numValues, float *scales,
                                                size_t numScales);

/*===----------------------------------------------------------------------===*\
|* Ahead of time
\*===----------------------------------------------------------------------===*/

typedef struct {
  size_t problems, kernels;
  /* The kernels that the folder did not have yet. */
  size_t compiled;
} sparseltFillCounts;

/* Makes `folder` a disk cache with the kernels for a list of problems, whose
 * text docs/deployment.md describes. Needs no device. `computeUnits` are those
 * of the device that will serve; 0 stands for the ones recorded in the list, or
 * else for those of the target's typical card. `counts` may be NULL. */
SPARSELT_API sparseltStatus sparseltFillCache(
    const char *folder, const char *list, size_t listBytes, const char *target,
    int32_t computeUnits, sparseltFillCounts *counts);

/*===----------------------------------------------------------------------===*\
|* Compiled programs
\*===----------------------------------------------------------------------===*/

/* Until the matching sparseltEndPrograms, code from --sparselt-pipeline that
 * this thread runs queues its work on `stream`, and does nothing after its
 * first failure. Otherwise it uses the default stream, and prints failures to
 * stderr. The pairs do not nest. See docs/embedding.md. */
SPARSELT_API void sparseltBeginPrograms(sparseltStream stream);

/* Returns that first failure. Does not wait for the stream. */
SPARSELT_API sparseltStatus sparseltEndPrograms(void);

/* The rest is what such code calls. `state` points to a pointer of its module,
 * which starts as NULL. */

/* A memref among a program's arguments. */
typedef struct {
  /* Which of the inputs is its base pointer. */
  int64_t input;
  /* Bytes that must divide the address of its first element. */
  int64_t alignment;
  int64_t isWritten;
  int64_t elementBytes;
  /* In elements. Unused axes have the size 1. */
  int64_t offset, sizes[3], strides[3];
} sparseltProgramBuffer;

/* Follows the launch description `launch`, with the kernels in `code`. */
SPARSELT_API void sparseltProgramRun(void **state, const char *code,
                                     size_t codeBytes, const char *launch,
                                     const int64_t *inputs, size_t numInputs,
                                     const sparseltProgramBuffer *buffers,
                                     size_t numBuffers);

/* Device memory in the order of the stream. NULL after a failure. */
SPARSELT_API void *sparseltProgramAllocate(size_t bytes);
SPARSELT_API void sparseltProgramFree(void *pointer);

/* Copies from or to such memory. Waits for the stream if the other side is
 * plain host memory. */
SPARSELT_API void sparseltProgramCopy(void *to, const void *from, size_t bytes);

/* The device's copy of a constant of the module, made on first use. */
SPARSELT_API const void *
sparseltProgramGetConstant(void **state, const void *constant, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif /* SPARSELT_H */
