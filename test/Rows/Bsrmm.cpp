//===- Bsrmm.cpp - hipSPARSE's four bsrmm functions -----------------------===//

#include "test/Rows/FakeHipSparse.h"
#include "test/Rows/SpmmCase.h"

namespace sparselt::test {
namespace {

/// The arguments of one call, which a test may change before it runs it.
struct Call {
  explicit Call(const SpmmCase &spec)
      : spmm(spec), number(spec.number), direction(spec.hasColumnMajorBlocks),
        transB(!spec.x.columnMajor), mb(spec.rows), n(spec.n), kb(spec.columns),
        nnzb(a.entries), blockSize(spec.blockSize),
        ldb(transB ? spmm.problem.x.rowStride : spmm.problem.x.columnStride),
        ldc(spmm.problem.y.columnStride) {
    state.pointerMode = spec.hasDeviceScalars;
    properties.indexBase = spec.base;
    number.encode(spec.alpha, &hostScalars[0]);
    number.encode(spec.beta, &hostScalars[1]);
    if (spec.hasDeviceScalars) {
      alpha = spmm.problem.alpha.onDevice;
      beta = spmm.problem.beta.onDevice;
    }
  }

  hipsparseStatus_t run() const {
    Bsrmm *functions[] = {hipsparseSbsrmm, hipsparseDbsrmm, hipsparseCbsrmm,
                          hipsparseZbsrmm};
    return functions[number.isDouble + 2 * number.isComplex](
        handle, direction, transA, transB, mb, n, kb, nnzb, alpha, descriptor,
        a.values, a.offsets, a.columnIndices, blockSize, spmm.problem.x.data,
        ldb, beta, spmm.problem.y.data, ldc);
  }

  DeviceSpmm spmm;
  sparseltRowMatrix &a = spmm.problem.a;
  NumberFormat number;
  FakeHandle state, *handle = &state;
  FakeDescriptor properties, *descriptor = &properties;
  Number hostScalars[2];
  const void *alpha = &hostScalars[0], *beta = &hostScalars[1];
  int direction, transA = 0, transB, mb, n, kb, nnzb, blockSize, ldb, ldc;
};

SpmmCase getUsualCase() {
  return {.format = SPARSELT_BSR,
          .blockSize = 3,
          .rows = 9,
          .columns = 7,
          .n = 5,
          .x = {.columnMajor = true},
          .y = {.columnMajor = true}};
}

void addBsrmm(const TestTable &table, const std::string &name,
              const SpmmCase &spec) {
  table.add(name, [spec] {
    Call call(spec);
    ASSERT_EQ(call.run(), HIPSPARSE_STATUS_SUCCESS);
    call.spmm.expectRight();
  });
}

TEST_TABLE(Bsrmm) {
  for (NumberFormat number : kNumberFormats)
    for (int variant = 0; variant < 4; ++variant) {
      SpmmCase spec = getUsualCase();
      spec.number = number;
      spec.hasColumnMajorBlocks = variant & 1;
      spec.x = {.columnMajor = variant < 2, .padding = variant};
      spec.y.padding = variant;
      spec.base = variant == 1 || variant == 2;
      spec.hasDeviceScalars = (variant & 1) != number.isDouble;
      spec.alpha = {2, -1.0 * number.isComplex};
      spec.beta = {3, 2.0 * number.isComplex};
      addBsrmm(table, join(number.getLetter(), variant), spec);
    }
  for (auto [name, size] : {std::pair("no_rows", &SpmmCase::rows),
                            {"no_columns", &SpmmCase::columns},
                            {"no_vectors", &SpmmCase::n},
                            {"no_entries", &SpmmCase::length}}) {
    SpmmCase spec = getUsualCase();
    spec.*size = 0;
    addBsrmm(table, name, spec);
  }
}

TEST(Bsrmm, RunsOnTheStreamOfItsHandle) {
  Call call(getUsualCase());
  std::vector<uint8_t> before = call.spmm.readResult();
  Driver &driver = Driver::get();
  Stream stream;
  call.state.stream = stream;
  driver.beginCapture(stream);
  EXPECT_EQ(call.run(), HIPSPARSE_STATUS_SUCCESS);
  Driver::Graph graph = driver.endCapture(stream);
  EXPECT_EQ(call.spmm.readResult(), before);
  driver.launchGraph(graph, stream);
  call.spmm.expectRight();
  driver.destroyGraph(graph);
}

TEST(Bsrmm, LeavesTheGettersToHipSparse) {
  FakeHandle handle{.stream = &handle};
  void *stream = nullptr;
  EXPECT_EQ(hipsparseGetStream(&handle, &stream), HIPSPARSE_STATUS_SUCCESS);
  EXPECT_EQ(stream, &handle);
}

#define EXPECT_STATUS(change, status)                                          \
  do {                                                                         \
    Call call(getUsualCase());                                                 \
    call.change;                                                               \
    EXPECT_EQ(call.run(), HIPSPARSE_STATUS_##status) << #change;               \
  } while (false)

TEST(Bsrmm, RefusesInvalidValues) {
  EXPECT_STATUS(handle = nullptr, INVALID_VALUE);
  EXPECT_STATUS(descriptor = nullptr, INVALID_VALUE);
  EXPECT_STATUS(alpha = nullptr, INVALID_VALUE);
  EXPECT_STATUS(beta = nullptr, INVALID_VALUE);
  EXPECT_STATUS(mb = -1, INVALID_VALUE);
  EXPECT_STATUS(n = -1, INVALID_VALUE);
  EXPECT_STATUS(kb = -1, INVALID_VALUE);
  EXPECT_STATUS(nnzb = -1, INVALID_VALUE);
  EXPECT_STATUS(blockSize = 0, INVALID_VALUE);
  EXPECT_STATUS(ldb -= 1, INVALID_VALUE);
  EXPECT_STATUS(ldc -= 1, INVALID_VALUE);
  EXPECT_STATUS(transB = 1; call.ldb = call.n - 1, INVALID_VALUE);
  EXPECT_STATUS(direction = 2, INVALID_VALUE);
  EXPECT_STATUS(transB = 3, INVALID_VALUE);
  EXPECT_STATUS(a.values = nullptr, INVALID_VALUE);
  EXPECT_STATUS(a.offsets = nullptr, INVALID_VALUE);
  EXPECT_STATUS(a.columnIndices = nullptr, INVALID_VALUE);
  EXPECT_STATUS(spmm.problem.x.data = nullptr, INVALID_VALUE);
  EXPECT_STATUS(spmm.problem.y.data = nullptr, INVALID_VALUE);
}

TEST(Bsrmm, RefusesWhatHipSparseDoesNotSupport) {
  EXPECT_STATUS(transA = 1, NOT_SUPPORTED);
  EXPECT_STATUS(transA = 2, NOT_SUPPORTED);
  EXPECT_STATUS(transB = 2, NOT_SUPPORTED);
  EXPECT_STATUS(properties.matrixType = 1, NOT_SUPPORTED);
  EXPECT_STATUS(state.isInitialized = false, NOT_INITIALIZED);
}

} // namespace
} // namespace sparselt::test
