//===- Programs.cpp - From programs to kernels, and on to code ------------===//

#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/Host/Passes.h"
#include "sparselt/Pipelines/Pipelines.h"
#include "sparselt/Target/Translate.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparselt {
#define GEN_PASS_DEF_LOWERPROGRAMSPASS
#define GEN_PASS_DEF_SERIALIZEPROGRAMSPASS
#include "sparselt/Host/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

static LogicalResult serialize(ModuleOp host, ModuleOp programs) {
  Builder builder(host);
  SymbolTable symbols(host);
  for (auto program : programs.getOps<func::FuncOp>()) {
    auto declaration = symbols.lookup<func::FuncOp>(program.getName());
    // The host may have dropped a program that it never calls.
    if (!declaration)
      continue;
    FailureOr<LaunchDescription> launch = translateToLaunchDescription(program);
    if (failed(launch))
      return failure();
    declaration->setAttr(SparseLtDialect::kLaunchAttrName,
                         builder.getStringAttr(toString(*launch)));
  }
  FailureOr<std::string> code = translateToCode(programs, CodeFormat::Loadable);
  if (failed(code))
    return failure();
  host->setAttr(SparseLtDialect::kCodeAttrName, builder.getStringAttr(*code));
  programs.erase();
  return success();
}

namespace {

struct LowerProgramsPass
    : sparselt::impl::LowerProgramsPassBase<LowerProgramsPass> {
  LowerProgramsPass() { buildLadder(ladder, /*target=*/""); }

  void getDependentDialects(DialectRegistry &registry) const override {
    ladder.getDependentDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp programs = getPrograms(getOperation());
    if (programs && failed(runPipeline(ladder, programs)))
      signalPassFailure();
  }

  OpPassManager ladder{ModuleOp::getOperationName()};
};

struct SerializeProgramsPass
    : sparselt::impl::SerializeProgramsPassBase<SerializeProgramsPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<SparseLtDialect>();
    registerTranslations(registry);
  }

  void runOnOperation() override {
    ModuleOp programs = getPrograms(getOperation());
    if (programs && failed(serialize(getOperation(), programs)))
      signalPassFailure();
  }
};

} // namespace
