//===- Layer.h - A linear layer, run as PyTorch runs it ---------*- C++ -*-===//
//
// The weight and the activations are small integers in bf16 and the result is
// f32, so it is exact. Failures throw.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_TEST_RUNTIME_LAYER_H
#define SPARSELT_TEST_RUNTIME_LAYER_H

#include "Driver/Driver.h"

#include <hipsparselt/hipsparselt.h>

namespace sparselt::test {

void require(hipsparseStatus_t status);

class DeviceBuffer {
public:
  explicit DeviceBuffer(size_t bytes) : data(Driver::get().allocate(bytes)) {}
  DeviceBuffer(const DeviceBuffer &) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): a failure here ends the test.
  ~DeviceBuffer() { Driver::get().free(data); }

  void *data;
};

/// Everything that PyTorch builds for one call.
class LinearPlan {
public:
  LinearPlan(const hipsparseLtHandle_t &handle, int64_t outputs, int64_t tokens,
             int64_t inputs);
  LinearPlan(const LinearPlan &) = delete;
  ~LinearPlan();

  hipsparseLtMatmulPlan_t plan;
  size_t workspaceBytes;

private:
  hipsparseLtMatDescriptor_t weight, activations, c, d;
  hipsparseLtMatmulDescriptor_t matmul;
  hipsparseLtMatmulAlgSelection_t selection;
};

/// Compressed weights and activations on the current device.
class Layer {
public:
  Layer(const hipsparseLtHandle_t &handle, int64_t outputs, int64_t tokens,
        int64_t inputs);

  LinearPlan makePlan() const { return {handle, outputs, tokens, inputs}; }

  void run(const hipsparseLtMatmulPlan_t &plan, Driver::Stream stream) const;

  /// Waits, compares the result with the dense product, and then spoils it.
  bool takeResult(Driver::Stream stream) const;

private:
  const hipsparseLtHandle_t &handle;
  int64_t outputs, tokens, inputs;
  DeviceBuffer weight, activations, result, workspace;
};

} // namespace sparselt::test

#endif // SPARSELT_TEST_RUNTIME_LAYER_H
