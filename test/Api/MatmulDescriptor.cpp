//===- MatmulDescriptor.cpp - Which matrices make a matmul ----------------===//

#include "Expect.h"

#include <algorithm>

namespace sparselt::test {
namespace {

using enum Format;

struct MatmulDescriptor : ApiTest {
  hipsparseStatus_t
  init(hipsparseLtComputetype_t compute = HIPSPARSELT_COMPUTE_32F,
       hipsparseOperation_t opA = kN, hipsparseOperation_t opB = kN) {
    return hipsparseLtMatmulDescriptorInit(&handle, &matmul, opA, opB, &a, &b,
                                           &c, &d, compute);
  }

  void resize(hipsparseLtMatDescriptor_t &matrix, int64_t rows, int64_t cols) {
    describe(matrix, {F16, {1, rows, cols}}, &matrix == &a);
  }

  /// Makes all four square, and structured if their letter is in `sparse`.
  void retype(std::array<Format, 4> formats, std::string_view sparse = "a") {
    hipsparseLtMatDescriptor_t *matrices[] = {&a, &b, &c, &d};
    for (int index = 0; index < 4; ++index)
      describe(*matrices[index], {formats[index], {1, 32, 32}},
               sparse.contains('a' + index));
  }
};

TEST_F(MatmulDescriptor, OperationsAreNOrT) {
  retype({F16, F16, F16, F16});
  EXPECT_OK(init(HIPSPARSELT_COMPUTE_32F, kT, kT));
  for (auto wrong : {kConjugate, kUnknown<hipsparseOperation_t>}) {
    EXPECT_INVALID(init(HIPSPARSELT_COMPUTE_32F, wrong, kN));
    EXPECT_INVALID(init(HIPSPARSELT_COMPUTE_32F, kN, wrong));
  }
}

TEST_F(MatmulDescriptor, DepthsAgreeAfterTheOperations) {
  EXPECT_INVALID(init(HIPSPARSELT_COMPUTE_32F, kN, kT));
  EXPECT_INVALID(init(HIPSPARSELT_COMPUTE_32F, kT, kN));
  resize(b, 128, 48);
  EXPECT_INVALID(init());
}

TEST_F(MatmulDescriptor, CAndDAreEachMByN) {
  for (hipsparseLtMatDescriptor_t *matrix : {&c, &d}) {
    for (auto [rows, cols] : {std::pair{64, 48}, {80, 32}, {48, 80}}) {
      resize(*matrix, rows, cols);
      EXPECT_INVALID(init()) << rows << "x" << cols;
    }
    resize(*matrix, 80, 48);
  }
  // hipSPARSELt compares the bitwise OR of the two, which here is M.
  resize(c, 64, 48);
  resize(d, 16, 48);
  EXPECT_INVALID(init());
}

TEST_F(MatmulDescriptor, ExactlyOneOfAAndBIsStructured) {
  auto initWith = [&](std::string_view sparse) {
    retype({F16, F16, F16, F16}, sparse);
    return init();
  };
  EXPECT_OK(initWith("a"));
  EXPECT_OK(initWith("b"));
  EXPECT_UNSUPPORTED(initWith(""));
  EXPECT_UNSUPPORTED(initWith("ab"));
  EXPECT_INVALID(initWith("ac"));
  EXPECT_INVALID(initWith("ad"));
  EXPECT_UNSUPPORTED(initWith("c")) << "the earlier rule decides";
}

TEST_F(MatmulDescriptor, CAndDShareAnOrderButNoLeadingDimension) {
  describe(c, {F16, {1, 80, 48}, {.padding = 5}});
  EXPECT_OK(init());
  describe(c, {F16, {1, 80, 48}, {.columnMajor = true}});
  EXPECT_INVALID(init());
}

TEST_F(MatmulDescriptor, TypesAreExactlyTheListedRows) {
  std::vector<Format> formats = getInputFormats();
  formats.insert(formats.end(), {F32, I32});
  std::vector<Types> rows = getTypeRows();
  for (Format input : formats) {
    for (Format addend : formats) {
      for (Format output : formats) {
        retype({input, input, addend, output});
        for (auto compute : {HIPSPARSELT_COMPUTE_16F, HIPSPARSELT_COMPUTE_32I,
                             HIPSPARSELT_COMPUTE_32F, HIPSPARSELT_COMPUTE_TF32,
                             HIPSPARSELT_COMPUTE_TF32_FAST}) {
          bool isListed = std::ranges::any_of(rows, [&](const Types &row) {
            return row.input == input && row.c == addend &&
                   row.output == output && getComputeType(row) == compute;
          });
          EXPECT_EQ(init(compute), isListed ? HIPSPARSE_STATUS_SUCCESS
                                            : HIPSPARSE_STATUS_NOT_SUPPORTED)
              << toString({input, output, addend}) << ", compute " << compute;
        }
      }
    }
  }
}

TEST_F(MatmulDescriptor, AAndBShareAType) {
  retype({F16, BF16, F16, F16});
  EXPECT_UNSUPPORTED(init());
  retype({I8, F16, F16, F16});
  EXPECT_UNSUPPORTED(init(HIPSPARSELT_COMPUTE_32I));
}

TEST_F(MatmulDescriptor, RulesAreCheckedInOrder) {
  resize(b, 128, 48);
  EXPECT_UNSUPPORTED(init(HIPSPARSELT_COMPUTE_TF32));
  EXPECT_INVALID(init(HIPSPARSELT_COMPUTE_32I));
}

TEST_F(MatmulDescriptor, LeavesItsMatricesAlone) {
  retype({F16, F16, F16, F16});
  hipsparseLtMatDescriptor_t oldA = a, oldB = b;
  EXPECT_OK(init(HIPSPARSELT_COMPUTE_32F, kT, kT));
  EXPECT_TRUE(haveSameBytes(a, oldA));
  EXPECT_TRUE(haveSameBytes(b, oldB));
}

TEST_F(MatmulDescriptor, IsAValue) {
  constexpr auto kBound = HIPSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND;
  REQUIRE(set(kBound, 6.0f));
  hipsparseLtMatmulDescriptor_t original = matmul;
  REQUIRE(set(kBound, 7.0f));
  float bound = 0;
  EXPECT_OK(hipsparseLtMatmulDescGetAttribute(&handle, &original, kBound,
                                              &bound, sizeof(bound)));
  EXPECT_EQ(bound, 6);
  EXPECT_EQ(get<float>(kBound), 7);
}

} // namespace
} // namespace sparselt::test
