//===- WeightCalls.cpp - Prune, check and compress in three forms ---------===//

#include "test/Support/WeightCalls.h"

#include "test/Support/SparseLtRunner.h"

#include <gtest/gtest.h>

namespace sparselt::test {

std::string_view getName(Form form) {
  constexpr const char *kNames[] = {"plan", "descriptor", "sparselt"};
  return kNames[static_cast<int>(form)];
}

WeightCalls::WeightCalls(Form form, const Case &testCase)
    : form(form), testCase(testCase), layout(testCase.getSparse()),
      operation(getOperation(testCase.sparseB ? testCase.transposeB
                                              : testCase.transposeA)) {
  if (form == Form::SparseLt)
    return;
  api.emplace(testCase);
  descriptor = testCase.sparseB ? &api->b : &api->a;
}

Matrix WeightCalls::prune(const Matrix &weight, sparseltPruneMethod method,
                          bool inPlace) {
  DeviceMatrix in = upload(weight), other = DeviceMatrix::makeOutput(layout);
  const DeviceMatrix &out = inPlace ? in : other;
  hipsparseLtPruneAlg_t algorithm = method == SPARSELT_PRUNE_TILE
                                        ? HIPSPARSELT_PRUNE_SPMMA_TILE
                                        : HIPSPARSELT_PRUNE_SPMMA_STRIP;
  if (form == Form::Plan) {
    REQUIRE(hipsparseLtSpMMAPrune(&api->handle, &api->matmul, in.getData(),
                                  out.getData(), algorithm, stream));
  } else if (form == Form::Descriptor) {
    REQUIRE(hipsparseLtSpMMAPrune2(&api->handle, descriptor, !testCase.sparseB,
                                   operation, in.getData(), out.getData(),
                                   algorithm, stream));
  } else {
    sparseltMatrix from = in.getView(), to = out.getView();
    REQUIRE(sparseltPrune(getSparseLtShape(layout.shape), &from, &to, method,
                          stream));
  }
  if (!inPlace)
    in.expectUnchanged("the input");
  return out.read("the pruned matrix");
}

int WeightCalls::check(const Matrix &weight) {
  DeviceMatrix in = upload(weight);
  DeviceMatrix out = DeviceMatrix::makeOutput({Format::I32});
  auto *flag = static_cast<int *>(out.getData());
  if (form == Form::Plan) {
    REQUIRE(hipsparseLtSpMMAPruneCheck(&api->handle, &api->matmul, in.getData(),
                                       flag, stream));
  } else if (form == Form::Descriptor) {
    REQUIRE(hipsparseLtSpMMAPruneCheck2(&api->handle, descriptor,
                                        !testCase.sparseB, operation,
                                        in.getData(), flag, stream));
  } else {
    sparseltMatrix from = in.getView();
    REQUIRE(sparseltCheck(getSparseLtShape(layout.shape), &from, flag, stream));
  }
  in.expectUnchanged("the input");
  return out.read("the flag").get(0, 0, 0);
}

size_t WeightCalls::getCompressedBytes(const DeviceMatrix &in) {
  size_t bytes, scratchBytes = 1;
  if (form == Form::SparseLt) {
    sparseltMatrix dense = in.getView();
    REQUIRE(sparseltLayOutCompressed(getSparseLtShape(layout.shape), &dense,
                                     nullptr, nullptr, &bytes));
    return bytes;
  }
  if (form == Form::Plan) {
    api->initPlan();
    REQUIRE(hipsparseLtSpMMACompressedSize(&api->handle, &api->plan, &bytes,
                                           &scratchBytes));
  } else {
    REQUIRE(hipsparseLtSpMMACompressedSize2(&api->handle, descriptor, &bytes,
                                            &scratchBytes));
  }
  EXPECT_EQ(scratchBytes, 0u);
  return bytes;
}

Matrix WeightCalls::compress(const Matrix &weight) {
  DeviceMatrix in = upload(weight);
  DeviceMatrix out = DeviceMatrix::makeOutput(
      {Format::I8,
       {.cols = static_cast<int64_t>(getCompressedBytes(in))},
       {.offset = layout.placement.offset * getBytes(layout.format)}});
  if (form == Form::Plan) {
    REQUIRE(hipsparseLtSpMMACompress(&api->handle, &api->plan, in.getData(),
                                     out.getData(), nullptr, stream));
  } else if (form == Form::Descriptor) {
    REQUIRE(hipsparseLtSpMMACompress2(
        &api->handle, descriptor, !testCase.sparseB, operation, in.getData(),
        out.getData(), nullptr, stream));
  } else {
    sparseltShape shape = getSparseLtShape(layout.shape);
    sparseltMatrix from = in.getView();
    sparseltSparseMatrix to;
    REQUIRE(
        sparseltLayOutCompressed(shape, &from, out.getData(), &to, nullptr));
    REQUIRE(sparseltCompress(shape, &from, &to, stream));
  }
  in.expectUnchanged("the input");
  return out.read("the compressed buffer");
}

} // namespace sparselt::test
