//===- Pipelines.cpp - From another compiler's IR to runtime calls --------===//

#include "sparselt/Pipelines/Pipelines.h"
#include "sparselt/Conversion/Passes.h"
#include "sparselt/Host/Passes.h"
#include "sparselt/Pipelines/FrontEnd.h"
#include "sparselt/Transforms/Passes.h"

#include <mutex>

using namespace mlir;
using namespace sparselt;

void sparselt::buildPipeline(OpPassManager &passes,
                             const PipelineOptions &options) {
  buildFrontEndPipeline(passes);
  passes.addPass(createOutlinePass({.target = options.target,
                                    .decodeTokens = options.decodeTokens,
                                    .prefillTokens = options.prefillTokens}));
  if (options.stopAt >= Stage::Kernels)
    passes.addPass(createLowerProgramsPass());
  if (options.stopAt >= Stage::Code)
    passes.addPass(createSerializeProgramsPass());
  if (options.stopAt >= Stage::Calls)
    passes.addPass(createConvertProgramsToCallsPass());
}

void sparselt::registerDialects(DialectRegistry &registry) {
  registerFrontEndDialects(registry);
  registerLadderDialects(registry);
}

namespace {
struct LadderOptions : PassPipelineOptions<LadderOptions> {
  Option<std::string> target{
      *this, "target", llvm::cl::desc("The chip, such as gfx942 or sm_90a")};
};
} // namespace

static void registerAll() {
  registerFrontEnd();
  registerTransformPasses();
  registerConversionPasses();
  registerHostPasses();
  PassPipelineRegistration<LadderOptions>(
      "sparselt-ladder", "Lowers ops on whole memrefs to ROCDL or NVVM kernels",
      [](OpPassManager &passes, const LadderOptions &options) {
        buildLadder(passes, options.target);
      });
  PassPipelineRegistration<PipelineOptions>(
      "sparselt-pipeline",
      "Replaces 2:4 matmuls by embedded code and calls into libsparselt.so",
      buildPipeline);
}

void sparselt::registerPasses() {
  // MLIR lets a pipeline be registered only once.
  static std::once_flag registered;
  std::call_once(registered, registerAll);
}
