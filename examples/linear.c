/*===- linear.c - A 2:4 sparse linear layer through hipSPARSELt's API -----===*\
|*
|* Computes y = gelu(x W^T + bias) in f16. The weight W is pruned, so that two
|* of every four elements of a row are zero, and compressed. That is done once.
|* The matmul then reads 9/16 of the dense weight's bytes.
|*
|* Exits with 0 if the result is right, 1 if it is not, and 2 if there is no
GPU.
|*
\*===----------------------------------------------------------------------===*/

#include "device.h"

#include <hipsparselt/hipsparselt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { OUTPUTS = 4096, INPUTS = 4096, TOKENS = 16 };

typedef _Float16 Half;

static Half weight[OUTPUTS][INPUTS], bias[OUTPUTS];
static Half x[TOKENS][INPUTS], y[TOKENS][OUTPUTS];

#define CHECK(call) check(call, #call)

static void check(hipsparseStatus_t status, const char *call) {
  if (status != HIPSPARSE_STATUS_SUCCESS) {
    fprintf(stderr, "Status %d from %s\nHIPSPARSELT_LOG_LEVEL=1 shows why.\n",
            status, call);
    exit(EXIT_FAILURE);
  }
}

static void *upload(const void *data, size_t bytes) {
  void *memory = deviceAllocate(bytes);
  deviceCopy(memory, data, bytes);
  return memory;
}

/* Prunes `weight` in place, and returns its compressed form on the device. */
static void *compressWeight(const hipsparseLtHandle_t *handle,
                            const hipsparseLtMatDescriptor_t *descriptor) {
  const int isSparseA = 1;
  const hipsparseOperation_t op = HIPSPARSE_OPERATION_NON_TRANSPOSE;
  void *dense = upload(weight, sizeof weight);

  /* Keep the two largest magnitudes of every four. */
  CHECK(hipsparseLtSpMMAPrune2(handle, descriptor, isSparseA, op, dense, dense,
                               HIPSPARSELT_PRUNE_SPMMA_STRIP, nullptr));
  deviceCopy(weight, dense, sizeof weight);

  /* A weight that was pruned elsewhere needs only this check. */
  int invalid, *deviceInvalid = deviceAllocate(sizeof invalid);
  CHECK(hipsparseLtSpMMAPruneCheck2(handle, descriptor, isSparseA, op, dense,
                                    deviceInvalid, nullptr));
  deviceCopy(&invalid, deviceInvalid, sizeof invalid);
  if (invalid) {
    fprintf(stderr, "The pruned weight is not 2:4.\n");
    exit(EXIT_FAILURE);
  }

  size_t bytes, scratchBytes;
  CHECK(hipsparseLtSpMMACompressedSize2(handle, descriptor, &bytes,
                                        &scratchBytes));
  void *compressed = deviceAllocate(bytes);
  CHECK(hipsparseLtSpMMACompress2(handle, descriptor, isSparseA, op, dense,
                                  compressed, nullptr, nullptr));
  printf("Weight:  %d x %d f16, compressed from %zu to %zu MiB\n", OUTPUTS,
         INPUTS, sizeof weight >> 20, bytes >> 20);

  deviceFree(deviceInvalid);
  deviceFree(dense);
  return compressed;
}

/* Computes `y` from `x`. To the API that is D = A B, with the weight as A. Read
 * column by column, x and y are B and D, with a column for each token. */
static void runLayer(const hipsparseLtHandle_t *handle,
                     const hipsparseLtMatDescriptor_t *a,
                     const void *compressed) {
  void *deviceX = upload(x, sizeof x), *deviceY = deviceAllocate(sizeof y);
  void *deviceBias = upload(bias, sizeof bias);

  hipsparseLtMatDescriptor_t b, d;
  CHECK(hipsparseLtDenseDescriptorInit(handle, &b, INPUTS, TOKENS, INPUTS, 16,
                                       HIP_R_16F, HIPSPARSE_ORDER_COL));
  CHECK(hipsparseLtDenseDescriptorInit(handle, &d, OUTPUTS, TOKENS, OUTPUTS, 16,
                                       HIP_R_16F, HIPSPARSE_ORDER_COL));

  /* The bias and the activation become part of the matmul's kernel. */
  const int on = 1;
  hipsparseLtMatmulDescriptor_t matmul;
  CHECK(hipsparseLtMatmulDescriptorInit(handle, &matmul,
                                        HIPSPARSE_OPERATION_NON_TRANSPOSE,
                                        HIPSPARSE_OPERATION_NON_TRANSPOSE, a,
                                        &b, &d, &d, HIPSPARSELT_COMPUTE_32F));
  CHECK(hipsparseLtMatmulDescSetAttribute(
      handle, &matmul, HIPSPARSELT_MATMUL_BIAS_POINTER, (void *)&deviceBias,
      sizeof deviceBias));
  CHECK(hipsparseLtMatmulDescSetAttribute(
      handle, &matmul, HIPSPARSELT_MATMUL_ACTIVATION_GELU, &on, sizeof on));

  /* Making the plan compiles that kernel, or finds it in the cache. */
  hipsparseLtMatmulAlgSelection_t selection;
  hipsparseLtMatmulPlan_t plan;
  size_t workspaceBytes;
  CHECK(hipsparseLtMatmulAlgSelectionInit(handle, &selection, &matmul,
                                          HIPSPARSELT_MATMUL_ALG_DEFAULT));
  CHECK(hipsparseLtMatmulPlanInit(handle, &plan, &matmul, &selection));
  CHECK(hipsparseLtMatmulGetWorkspace(handle, &plan, &workspaceBytes));
  void *workspace = workspaceBytes ? deviceAllocate(workspaceBytes) : nullptr;

  /* C is not read when beta is 0, but must be given. */
  const float alpha = 1, beta = 0;
  CHECK(hipsparseLtMatmul(handle, &plan, &alpha, compressed, deviceX, &beta,
                          deviceY, deviceY, workspace, nullptr, 0));
  deviceCopy(y, deviceY, sizeof y);
  printf("Matmul:  %d tokens, with bias and GeLU\n", TOKENS);

  CHECK(hipsparseLtMatmulPlanDestroy(&plan));
  if (workspace)
    deviceFree(workspace);
  deviceFree(deviceBias);
  deviceFree(deviceY);
  deviceFree(deviceX);
}

static void fillRandomly(Half *values, size_t count, float limit) {
  for (size_t i = 0; i < count; ++i)
    values[i] = (Half)(limit * (2 * (float)drand48() - 1));
}

static double gelu(double value) {
  double cubic = value + 0.044715 * value * value * value;
  return value / 2 * (1 + tanh(sqrt(2 / M_PI) * cubic));
}

/* Compares `y` with a dense product in f64. The error is relative for large
 * outputs, and absolute for small ones. */
static double measureError(void) {
  /* Many hosts convert f16 in software, so each element is converted once. */
  static double inputs[TOKENS][INPUTS];
  for (int token = 0; token < TOKENS; ++token)
    for (int k = 0; k < INPUTS; ++k)
      inputs[token][k] = x[token][k];

  double largest = 0;
  for (int row = 0; row < OUTPUTS; ++row) {
    double weights[INPUTS];
    for (int k = 0; k < INPUTS; ++k)
      weights[k] = weight[row][k];
    for (int token = 0; token < TOKENS; ++token) {
      double sum = bias[row];
      for (int k = 0; k < INPUTS; ++k)
        sum += weights[k] * inputs[token][k];
      double expected = gelu(sum);
      double error = fabs(y[token][row] - expected) / fmax(fabs(expected), 1);
      largest = isnan(error) ? INFINITY : fmax(largest, error);
    }
  }
  return largest;
}

int main(void) {
  const char *device = deviceOpen();
  if (!device) {
    fprintf(stderr,
            "There is no AMD or NVIDIA GPU here. To simulate one, run\n"
            "  sparselt-sim --arch=gfx942 -- sparselt-example-linear\n");
    return 2;
  }
  printf("Device:  %s\n", device);

  fillRandomly(&weight[0][0], (size_t)OUTPUTS * INPUTS, 0.05f);
  fillRandomly(&x[0][0], (size_t)TOKENS * INPUTS, 1);
  fillRandomly(bias, OUTPUTS, 1);

  hipsparseLtHandle_t handle;
  hipsparseLtMatDescriptor_t a;
  CHECK(hipsparseLtInit(&handle));
  CHECK(hipsparseLtStructuredDescriptorInit(
      &handle, &a, OUTPUTS, INPUTS, INPUTS, 16, HIP_R_16F, HIPSPARSE_ORDER_ROW,
      HIPSPARSELT_SPARSITY_50_PERCENT));
  void *compressed = compressWeight(&handle, &a);
  runLayer(&handle, &a, compressed);
  deviceFree(compressed);
  CHECK(hipsparseLtDestroy(&handle));

  /* Rounding the result to f16 accounts for up to 4.9e-4. */
  const double tolerance = 1e-3, error = measureError();
  printf("Error:   %.1e against a dense reference, which is %s\n", error,
         error <= tolerance ? "right" : "WRONG");
  return error <= tolerance ? EXIT_SUCCESS : EXIT_FAILURE;
}
