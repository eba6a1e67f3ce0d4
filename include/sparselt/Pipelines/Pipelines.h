//===- Pipelines.h - The passes, put in order -------------------*- C++ -*-===//

#ifndef SPARSELT_PIPELINES_PIPELINES_H
#define SPARSELT_PIPELINES_PIPELINES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassOptions.h"

namespace sparselt {

/// Lowers ops on whole memrefs to kernels in ROCDL or NVVM, and their launches.
/// An empty `target` means the one that the module names.
void buildLadder(mlir::OpPassManager &passes, llvm::StringRef target);

/// Adds the dialects that the rungs of the ladder are written in.
void registerLadderDialects(mlir::DialectRegistry &registry);

/// How far the pipeline goes. docs/embedding.md shows the IR of each stage.
enum class Stage { Programs, Kernels, Code, Calls };

struct PipelineOptions : mlir::PassPipelineOptions<PipelineOptions> {
  Option<std::string> target{
      *this, "target", llvm::cl::desc("The chip, such as gfx942 or sm_90a")};
  Option<Stage> stopAt{
      *this, "stop-at", llvm::cl::desc("How far to go"),
      llvm::cl::init(Stage::Calls),
      llvm::cl::values(
          clEnumValN(Stage::Programs, "programs", "One scheduled op each"),
          clEnumValN(Stage::Kernels, "kernels", "A gpu.module and launches"),
          clEnumValN(Stage::Code, "code", "Code and launch descriptions"),
          clEnumValN(Stage::Calls, "calls", "Calls into libsparselt.so"))};
  Option<int64_t> decodeTokens{
      *this, "decode-tokens", llvm::cl::init(64),
      llvm::cl::desc("The most tokens that the decode kernel gets")};
  Option<int64_t> prefillTokens{
      *this, "prefill-tokens", llvm::cl::init(2048),
      llvm::cl::desc("The token count that the prefill kernel is chosen for")};
};

/// Compiles the 2:4 matmuls of a module, and leaves its other ops alone.
void buildPipeline(mlir::OpPassManager &passes, const PipelineOptions &options);

/// Runs the ladder on functions that are on one of its rungs, and the pipeline
/// on a host program. Returns the module that has the kernels and their
/// launches: the given one, or one within it. `passes` starts empty.
mlir::FailureOr<mlir::ModuleOp> lowerToKernels(mlir::ModuleOp module,
                                               llvm::StringRef target,
                                               mlir::PassManager &passes);

/// Adds the dialects and interfaces that `buildPipeline` works with.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes the passes and the pipelines known by name.
void registerPasses();

} // namespace sparselt

#endif // SPARSELT_PIPELINES_PIPELINES_H
