//===- Selection.cpp - Algorithm selections -------------------------------===//

#include "HipSparseLt/Selection.h"

#include "HipSparseLt/Library.h"
#include "HipSparseLt/MatmulDescriptor.h"

#include <atomic>

using namespace sparselt;
using namespace sparselt::dropin;

static int32_t getSplitK(const Selection &selection) {
  if (selection.configuration.splitK)
    return selection.configuration.splitK;
  sparseltProblem problem = selection.product.getProblem();
  problem.scheduleIndex = selection.configuration.id;
  sparseltScheduleInfo info;
  check(sparseltGetSchedule(&problem, &info));
  return info.splitK;
}

hipsparseStatus_t hipsparseLtMatmulAlgSelectionInit(
    const hipsparseLtHandle_t *handle,
    hipsparseLtMatmulAlgSelection_t *algSelection,
    const hipsparseLtMatmulDescriptor_t *matmulDescr,
    hipsparseLtMatmulAlg_t alg) {
  return API_CALL(handle, algSelection, matmulDescr, alg).run([&] {
    static std::atomic<uint64_t> nextSerial;
    requireKnown(alg, HIPSPARSELT_MATMUL_ALG_DEFAULT);
    Selection selection{.serial = nextSerial++,
                        .product = loadProduct(handle, matmulDescr)};
    requirePointers(algSelection);
    // Schedules do not depend on the epilogue, which may still change.
    selection.product.attributes = {};
    sparseltProblem problem = selection.product.getProblem();
    check(sparseltCountSchedules(&problem, &selection.numConfigurations));
    store(algSelection, selection);
  });
}

hipsparseStatus_t hipsparseLtMatmulAlgSelectionDestroy(
    const hipsparseLtMatmulAlgSelection_t *algSelection) {
  return API_CALL(algSelection).run([&] { destroy<Selection>(algSelection); });
}

hipsparseStatus_t
hipsparseLtMatmulAlgSetAttribute(const hipsparseLtHandle_t *handle,
                                 hipsparseLtMatmulAlgSelection_t *algSelection,
                                 hipsparseLtMatmulAlgAttribute_t attribute,
                                 const void *data, size_t dataSize) {
  return API_CALL(handle, algSelection, attribute, data, dataSize).run([&] {
    requireKnown(attribute, HIPSPARSELT_MATMUL_SPLIT_K_BUFFERS);
    load<Handle>(handle);
    auto selection = load<Selection>(algSelection);
    requirePointers(data);
    Configuration &configuration = selection.configuration;
    AttributeSource source{data, dataSize};
    require(attribute != HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID,
            "CONFIG_MAX_ID is read only");
    if (attribute == HIPSPARSELT_MATMUL_ALG_CONFIG_ID) {
      configuration.id = source.read<int32_t>();
      require(configuration.id >= 0 &&
                  configuration.id < selection.numConfigurations,
              "CONFIG_ID must be at least 0, and below CONFIG_MAX_ID");
    } else if (attribute == HIPSPARSELT_MATMUL_SEARCH_ITERATIONS) {
      configuration.searchIterations = source.read<int32_t>();
      require(configuration.searchIterations >= 1,
              "SEARCH_ITERATIONS must be at least 1");
    } else {
      // hipSPARSELt refuses all of these, whatever their size.
      requireSupport(attribute == HIPSPARSELT_MATMUL_SPLIT_K,
                     "SPLIT_K_MODE and SPLIT_K_BUFFERS are read only");
      requireSupport(dataSize == sizeof(int32_t) && source.read<int32_t>() >= 1,
                     "SPLIT_K must be an int32_t of at least 1");
      configuration.splitK = source.read<int32_t>();
    }
    store(algSelection, selection);
  });
}

hipsparseStatus_t hipsparseLtMatmulAlgGetAttribute(
    const hipsparseLtHandle_t *handle,
    const hipsparseLtMatmulAlgSelection_t *algSelection,
    hipsparseLtMatmulAlgAttribute_t attribute, void *data, size_t dataSize) {
  return API_CALL(handle, algSelection, attribute, data, dataSize).run([&] {
    requireKnown(attribute, HIPSPARSELT_MATMUL_SPLIT_K_BUFFERS);
    load<Handle>(handle);
    auto selection = load<Selection>(algSelection);
    requirePointers(data);
    AttributeSink sink{data, dataSize};
    switch (attribute) {
    case HIPSPARSELT_MATMUL_ALG_CONFIG_ID:
      return sink.write(selection.configuration.id);
    case HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID:
      return sink.write(selection.numConfigurations);
    case HIPSPARSELT_MATMUL_SEARCH_ITERATIONS:
      return sink.write(selection.configuration.searchIterations);
    case HIPSPARSELT_MATMUL_SPLIT_K:
      return sink.write(getSplitK(selection));
    case HIPSPARSELT_MATMUL_SPLIT_K_MODE:
      // PyTorch would try to set any other mode, and that has to fail.
      return sink.write(HIPSPARSELT_SPLIT_K_MODE_ONE_KERNEL);
    case HIPSPARSELT_MATMUL_SPLIT_K_BUFFERS:
      return sink.write<int32_t>(0);
    }
  });
}
