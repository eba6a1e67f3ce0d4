//===- sparselt-opt.cpp - Runs any rung of the ladder ---------------------===//

#include "sparselt/Pipelines/Pipelines.h"

#include "mlir/InitAllDialects.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  sparselt::registerDialects(registry);
  mlir::registerTransformsPasses();
  sparselt::registerPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "The sparselt optimizer\n", registry));
}
