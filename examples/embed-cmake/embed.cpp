//===- embed.cpp - The patterns and the pipeline in another compiler ------===//
//
//     embed TARGET IN.mlir
//
// Compiles the 2:4 matmuls of a module, and prints what a runtime of one's own
// needs to run them: each program's launch description, and the code's size.
//
//===----------------------------------------------------------------------===//

#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/FrontEnd/Passes.h"
#include "sparselt/Pipelines/Pipelines.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using sparselt::SparseLtDialect;

/// A compiler can mix these patterns with its own.
static LogicalResult raiseAndFuse(ModuleOp module) {
  sparselt::splitEncodedArguments(module);
  RewritePatternSet patterns(module.getContext());
  sparselt::populateRaisePatterns(patterns);
  sparselt::populateFuseEpiloguePatterns(patterns);
  return applyPatternsGreedily(module, std::move(patterns));
}

static LogicalResult compile(ModuleOp module, StringRef target) {
  sparselt::PipelineOptions options;
  options.target = target.str();
  options.stopAt = sparselt::Stage::Code;
  PassManager passes(module.getContext());
  sparselt::buildPipeline(passes, options);
  return passes.run(module);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    llvm::errs() << "Usage: embed TARGET IN.mlir\n";
    return 2;
  }
  DialectRegistry registry;
  sparselt::registerDialects(registry);
  MLIRContext context(registry);
  context.loadAllAvailableDialects();
  auto module = parseSourceFile<ModuleOp>(argv[2], &context);
  if (!module || failed(raiseAndFuse(*module)))
    return 1;
  int matmuls = 0;
  module->walk([&](sparselt::MatmulOp) { ++matmuls; });
  llvm::outs() << matmuls << " fused matmuls\n";

  if (failed(compile(*module, argv[1])))
    return 1;
  for (Operation &op : module->getOps())
    if (auto launch =
            op.getAttrOfType<StringAttr>(SparseLtDialect::kLaunchAttrName))
      llvm::outs() << SymbolTable::getSymbolName(&op).strref() << ": "
                   << launch.strref();
  if (auto code = module.get()->getAttrOfType<StringAttr>(
          SparseLtDialect::kCodeAttrName))
    llvm::outs() << code.size() << " bytes of code\n";
}
