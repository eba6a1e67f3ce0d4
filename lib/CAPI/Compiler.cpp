//===- Compiler.cpp - The C API of the sparselt compiler ------------------===//

#include "sparselt-c/Compiler.h"
#include "sparselt/Pipelines/Pipelines.h"
#include "sparselt/Target/Translate.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"

using namespace mlir;
using namespace sparselt;

namespace {

struct Sink {
  void operator()(sparseltOutputKind kind, StringRef data) const {
    function(context, kind, data.data(), data.size());
  }

  LogicalResult ifAny(sparseltOutputKind kind,
                      const FailureOr<std::string> &data) const {
    if (succeeded(data))
      (*this)(kind, *data);
    return data;
  }

  sparseltOutputSink function;
  void *context;
};

class RungPrinter : public PassInstrumentation {
public:
  explicit RungPrinter(Sink put) : put(put) {}

  void runBeforePass(Pass *pass, Operation *op) override {
    if (isRung(pass, op))
      before = print(op);
  }

  void runAfterPass(Pass *pass, Operation *op) override {
    if (!isRung(pass, op))
      return;
    if (std::string after = print(op); after != before)
      put(SPARSELT_OUTPUT_RUNG, pass->getArgument().str() + "\n" + after);
  }

private:
  /// Upstream's clean-ups reach no rung, nor does a pass that only runs others.
  static bool isRung(Pass *pass, Operation *op) {
    StringRef name = pass->getArgument();
    return isa<ModuleOp>(op) && name.contains("sparselt") &&
           name != "sparselt-lower-programs";
  }

  static std::string print(Operation *op) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    op->print(stream);
    return text;
  }

  Sink put;
  std::string before;
};

} // namespace

static int compile(const char *source, const char *target, Sink put,
                   void (*addDialects)(DialectRegistry &),
                   LogicalResult (*run)(ModuleOp, StringRef, Sink)) {
  DialectRegistry registry;
  addDialects(registry);
  registerTranslations(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    std::string text;
    llvm::raw_string_ostream(text)
        << diagnostic.getLocation() << ": " << diagnostic;
    put(SPARSELT_OUTPUT_DIAGNOSTIC, text);
  });

  auto module = parseSourceString<ModuleOp>(source, &context);
  return !module || failed(run(*module, target, put));
}

/// The parser has verified the input; the tests verify every rung.
static LogicalResult compileFunction(ModuleOp module, StringRef target,
                                     Sink put) {
  PassManager passes(module.getContext());
  passes.enableVerifier(false);
  buildLadder(passes, target);
  if (failed(passes.run(module)))
    return failure();
  FailureOr<LaunchDescription> launches = translateToLaunchDescription(module);
  if (failed(launches))
    return failure();
  put(SPARSELT_OUTPUT_LAUNCH, toString(*launches));
  return put.ifAny(SPARSELT_OUTPUT_CODE,
                   translateToCode(module, CodeFormat::Loadable));
}

static LogicalResult compileWithListings(ModuleOp module, StringRef target,
                                         Sink put) {
  PassManager passes(module.getContext());
  passes.addInstrumentation(std::make_unique<RungPrinter>(put));
  FailureOr<ModuleOp> kernels = lowerToKernels(module, target, passes);
  return failure(
      failed(kernels) ||
      failed(
          put.ifAny(SPARSELT_OUTPUT_LAUNCH, describeAllLaunches(*kernels))) ||
      failed(put.ifAny(SPARSELT_OUTPUT_CODE,
                       translateToCode(*kernels, CodeFormat::Loadable))) ||
      failed(put.ifAny(SPARSELT_OUTPUT_ASSEMBLY,
                       translateToCode(*kernels, CodeFormat::Assembly))));
}

int sparseltCompile(const char *source, const char *target,
                    sparseltOutputSink sink, void *context) {
  return compile(source, target, {sink, context}, registerLadderDialects,
                 compileFunction);
}

int sparseltCompileWithListings(const char *source, const char *target,
                                sparseltOutputSink sink, void *context) {
  return compile(source, target, {sink, context}, registerDialects,
                 compileWithListings);
}
