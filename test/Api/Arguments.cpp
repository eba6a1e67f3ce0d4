//===- Arguments.cpp - Null, uninitialised and destroyed arguments --------===//
//
// Each call is made once with sound arguments, which notes the ones it takes.
// Then each of those is spoilt in turn, which must give INVALID_VALUE.
//
//===----------------------------------------------------------------------===//

#include "Expect.h"

#include <map>
#include <set>

namespace sparselt::test {
namespace {

class Arguments {
public:
  /// Converts to whichever pointer a parameter wants.
  struct Pointer {
    void *address;

    template <typename T>
    operator T *() const {
      return static_cast<T *>(address);
    }
  };

  Arguments() {
    runner.prepare();
    Descriptors &api = runner.api;
    addresses = {{"Handle", &api.handle},
                 {"MatA", &api.a},
                 {"MatB", &api.b},
                 {"MatC", &api.c},
                 {"MatD", &api.d},
                 {"Descr", &api.matmul},
                 {"Selection", &api.selection},
                 {"Plan", &api.plan},
                 {"result", &result},
                 {"value", &value},
                 {"size", &size},
                 {"alpha", &runner.testCase.alpha},
                 {"beta", &runner.testCase.beta},
                 {"a", runner.sparse->getData()},
                 {"b", runner.dense->getData()},
                 {"c", runner.c->getData()},
                 {"d", runner.d->getData()},
                 {"weight", weight.getData()},
                 {"pruned", pruned.getData()},
                 {"flag", flag.getData()}};
  }

  ~Arguments() {
    // A call may have made a plan or a handle here.
    hipsparseLtMatmulPlanDestroy(Pointer{&result});
    hipsparseLtDestroy(Pointer{&result});
  }

  Pointer operator[](const std::string &argument) {
    taken.insert(argument);
    return {addresses.at(argument)};
  }

  MatmulArguments getMatmul() {
    Arguments &x = *this;
    return {
        x["Handle"], x["Plan"], x["alpha"],          x["a"],  x["b"], x["beta"],
        x["c"],      x["d"],    workspace.getData(), nullptr, 0};
  }

  /// Returns whether the struct has a Destroy.
  bool destroy(const std::string &argument) {
    Pointer object{addresses[argument]};
    if (argument == "Descr")
      return false;
    REQUIRE(argument == "Handle" ? hipsparseLtDestroy(object)
            : argument == "Plan" ? hipsparseLtMatmulPlanDestroy(object)
            : argument == "Selection"
                ? hipsparseLtMatmulAlgSelectionDestroy(object)
                : hipsparseLtMatDescriptorDestroy(object));
    return true;
  }

  /// A capital marks a struct that has been initialised.
  std::map<std::string, void *> addresses;
  std::set<std::string> taken;

private:
  HipSparseLtRunner runner;
  DeviceMatrix weight{runner.expected.a}, pruned{runner.expected.a};
  DeviceMatrix flag = DeviceMatrix::makeOutput({Format::I32});
  /// Enough for any schedule that a search tries.
  Workspace workspace{1 << 20};
  hipsparseLtHandle_t result{};
  int value = 1;
  size_t size = 0;
};

using Call = hipsparseStatus_t (*)(Arguments &);

void expectArgumentsAreChecked(Call call) {
  Arguments sound;
  EXPECT_OK(call(sound));
  Driver::get().synchronize();
  for (const std::string &argument : sound.taken) {
    SCOPED_TRACE(argument);
    Arguments spoilt;
    auto garbage = makeGarbage<hipsparseLtHandle_t>();
    hipsparseLtHandle_t zeros{};
    auto callWith = [&](void *address) {
      std::swap(spoilt.addresses[argument], address);
      hipsparseStatus_t status = call(spoilt);
      std::swap(spoilt.addresses[argument], address);
      return status;
    };
    EXPECT_INVALID(callWith(nullptr));
    if (std::islower(argument[0]))
      continue;
    EXPECT_INVALID(callWith(&garbage));
    EXPECT_INVALID(callWith(&zeros));
    if (spoilt.destroy(argument)) {
      EXPECT_INVALID(call(spoilt));
    }
  }
}

#define CALL(function, ...)                                                    \
  table.add(#function, [] {                                                    \
    expectArgumentsAreChecked(                                                 \
        [](Arguments &x) { return hipsparseLt##function(__VA_ARGS__); });      \
  })

TEST_TABLE(Arguments) {
  CALL(Init, x["result"]);
  CALL(GetVersion, nullptr, x["value"]);
  CALL(GetProperty, HIP_LIBRARY_MAJOR_VERSION, x["value"]);
  CALL(GetGitRevision, {}, x["result"]);

  CALL(DenseDescriptorInit, x["Handle"], x["result"], 8, 8, 8, 16, HIP_R_16F,
       kRow);
  CALL(StructuredDescriptorInit, x["Handle"], x["result"], 8, 8, 8, 16,
       HIP_R_16F, kRow, HIPSPARSELT_SPARSITY_50_PERCENT);
  CALL(MatDescSetAttribute, x["Handle"], x["MatA"], HIPSPARSELT_MAT_NUM_BATCHES,
       x["value"], 4);
  CALL(MatDescGetAttribute, x["Handle"], x["MatA"], HIPSPARSELT_MAT_NUM_BATCHES,
       x["value"], 4);

  CALL(MatmulDescriptorInit, x["Handle"], x["result"], kN, kN, x["MatA"],
       x["MatB"], x["MatC"], x["MatD"], HIPSPARSELT_COMPUTE_32F);
  CALL(MatmulDescSetAttribute, x["Handle"], x["Descr"],
       HIPSPARSELT_MATMUL_ACTIVATION_RELU, x["value"], 4);
  CALL(MatmulDescGetAttribute, x["Handle"], x["Descr"],
       HIPSPARSELT_MATMUL_ACTIVATION_RELU, x["value"], 4);

  CALL(MatmulAlgSelectionInit, x["Handle"], x["result"], x["Descr"],
       HIPSPARSELT_MATMUL_ALG_DEFAULT);
  CALL(MatmulAlgSelectionDestroy, x["Selection"]);
  CALL(MatmulAlgSetAttribute, x["Handle"], x["Selection"],
       HIPSPARSELT_MATMUL_SEARCH_ITERATIONS, x["value"], 4);
  CALL(MatmulAlgGetAttribute, x["Handle"], x["Selection"],
       HIPSPARSELT_MATMUL_SEARCH_ITERATIONS, x["value"], 4);

  CALL(MatmulPlanInit, x["Handle"], x["result"], x["Descr"], x["Selection"]);
  CALL(MatmulPlanDestroy, x["Plan"]);
  CALL(MatmulGetWorkspace, x["Handle"], x["Plan"], x["size"]);
  // C is required although beta is 0.
  table.add("Matmul", [] {
    expectArgumentsAreChecked(
        [](Arguments &x) { return x.getMatmul().matmul(); });
  });
  table.add("MatmulSearch", [] {
    expectArgumentsAreChecked(
        [](Arguments &x) { return x.getMatmul().search(); });
  });

  CALL(SpMMAPrune, x["Handle"], x["Descr"], x["weight"], x["pruned"],
       HIPSPARSELT_PRUNE_SPMMA_STRIP, nullptr);
  CALL(SpMMAPrune2, x["Handle"], x["MatA"], 1, kN, x["weight"], x["pruned"],
       HIPSPARSELT_PRUNE_SPMMA_STRIP, nullptr);
  CALL(SpMMAPruneCheck, x["Handle"], x["Descr"], x["weight"], x["flag"],
       nullptr);
  CALL(SpMMAPruneCheck2, x["Handle"], x["MatA"], 1, kN, x["weight"], x["flag"],
       nullptr);
  CALL(SpMMACompressedSize, x["Handle"], x["Plan"], x["size"], x["result"]);
  CALL(SpMMACompressedSize2, x["Handle"], x["MatA"], x["size"], x["result"]);
  CALL(SpMMACompress, x["Handle"], x["Plan"], x["weight"], x["a"], nullptr,
       nullptr);
  CALL(SpMMACompress2, x["Handle"], x["MatA"], 1, kN, x["weight"], x["a"],
       nullptr, nullptr);
}

TEST(Arguments, GetArchName) {
  EXPECT_INVALID(hipsparseLtGetArchName(nullptr));
}

/// An enum out of range is found before anything else is looked at.
TEST(Arguments, UnknownEnumsAreUnsupported) {
  Arguments x;
  for (void *address : {x.addresses["Handle"], static_cast<void *>(nullptr)}) {
    Arguments::Pointer handle{address};
    EXPECT_UNSUPPORTED(
        hipsparseLtDenseDescriptorInit(handle, x["result"], 8, 8, 8, 16,
                                       HIP_R_16F, kUnknown<hipsparseOrder_t>));
    EXPECT_UNSUPPORTED(hipsparseLtStructuredDescriptorInit(
        handle, x["result"], 8, 8, 8, 16, HIP_R_16F, kRow,
        kUnknown<hipsparseLtSparsity_t>));
    EXPECT_UNSUPPORTED(hipsparseLtMatDescGetAttribute(
        handle, x["MatA"], kUnknown<hipsparseLtMatDescAttribute_t>, x["value"],
        4));
    EXPECT_UNSUPPORTED(hipsparseLtMatmulDescriptorInit(
        handle, x["result"], kN, kN, x["MatA"], x["MatB"], x["MatC"], x["MatD"],
        kUnknown<hipsparseLtComputetype_t>));
    EXPECT_UNSUPPORTED(hipsparseLtMatmulDescSetAttribute(
        handle, x["Descr"], kUnknown<hipsparseLtMatmulDescAttribute_t>,
        x["value"], 4));
    EXPECT_UNSUPPORTED(hipsparseLtMatmulAlgSelectionInit(
        handle, x["result"], x["Descr"], kUnknown<hipsparseLtMatmulAlg_t>));
    EXPECT_UNSUPPORTED(hipsparseLtMatmulAlgGetAttribute(
        handle, x["Selection"], kUnknown<hipsparseLtMatmulAlgAttribute_t>,
        x["value"], 4));
    EXPECT_UNSUPPORTED(
        hipsparseLtSpMMAPrune(handle, x["Descr"], x["weight"], x["pruned"],
                              kUnknown<hipsparseLtPruneAlg_t>, nullptr));
    EXPECT_UNSUPPORTED(hipsparseLtSpMMAPrune2(
        handle, x["MatA"], 1, kN, x["weight"], x["pruned"],
        kUnknown<hipsparseLtPruneAlg_t>, nullptr));
  }
}

} // namespace
} // namespace sparselt::test
