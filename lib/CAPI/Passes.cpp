//===- Passes.cpp - The dialect and its passes, for MLIR's C API ----------===//

#include "sparselt-c/Passes.h"
#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/Pipelines/Pipelines.h"

#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Registration.h"

using namespace sparselt;

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(SparseLt, sparselt, SparseLtDialect)

void mlirSparseLtRegisterDialects(MlirDialectRegistry registry) {
  registerDialects(*unwrap(registry));
}

void mlirSparseLtRegisterPasses() { registerPasses(); }

void mlirSparseLtBuildPipeline(MlirOpPassManager passes, MlirStringRef target,
                               MlirSparseLtStage stopAt) {
  static_assert(MlirSparseLtStageCalls == int(Stage::Calls),
                "the two lists of stages have the same order");
  PipelineOptions options;
  options.target = unwrap(target).str();
  options.stopAt = Stage(stopAt);
  buildPipeline(*unwrap(passes), options);
}
