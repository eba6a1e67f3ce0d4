//===- Plugin.cpp - The dialect and its passes, for stock mlir-opt --------===//

#include "sparselt/Pipelines/Pipelines.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "sparselt", SPARSELT_VERSION,
          [](mlir::DialectRegistry *registry) {
            sparselt::registerDialects(*registry);
          }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "sparselt", SPARSELT_VERSION,
          sparselt::registerPasses};
}
