/*===- Passes.h - The dialect and its passes, for MLIR's C API ----*- C -*-===*/

#ifndef SPARSELT_C_PASSES_H
#define SPARSELT_C_PASSES_H

#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(SparseLt, sparselt);

/* Adds the dialects and interfaces that the pipeline works with. */
MLIR_CAPI_EXPORTED void
mlirSparseLtRegisterDialects(MlirDialectRegistry registry);

/* Makes the passes and the pipelines known to mlirParsePassPipeline. */
MLIR_CAPI_EXPORTED void mlirSparseLtRegisterPasses(void);

/* How far the pipeline goes; see docs/embedding.md. */
typedef enum {
  MlirSparseLtStagePrograms,
  MlirSparseLtStageKernels,
  MlirSparseLtStageCode,
  MlirSparseLtStageCalls
} MlirSparseLtStage;

/* Adds --sparselt-pipeline to a pass manager that runs on modules. An unknown
 * target is a diagnostic when it runs. */
MLIR_CAPI_EXPORTED void mlirSparseLtBuildPipeline(MlirOpPassManager passes,
                                                  MlirStringRef target,
                                                  MlirSparseLtStage stopAt);

#ifdef __cplusplus
}
#endif

#endif /* SPARSELT_C_PASSES_H */
