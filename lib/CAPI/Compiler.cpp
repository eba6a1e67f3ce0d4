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
  /// Nested clean-ups, and the nameless pass that runs them, reach no rung.
  static bool isRung(Pass *pass, Operation *op) {
    return isa<ModuleOp>(op) && !pass->getArgument().empty();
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
                   bool withListings) {
  DialectRegistry registry;
  registerLadderDialects(registry);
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
  // The parser has verified the input; the tests verify every rung.
  PassManager passes(&context);
  passes.enableVerifier(withListings);
  if (withListings)
    passes.addInstrumentation(std::make_unique<RungPrinter>(put));
  buildLadder(passes, target);
  if (!module || failed(passes.run(*module)))
    return 1;
  FailureOr<LaunchDescription> launches = translateToLaunchDescription(*module);
  if (failed(launches))
    return 1;
  FailureOr<std::string> code = translateToCode(*module, CodeFormat::Loadable);
  if (failed(code))
    return 1;
  if (withListings) {
    FailureOr<std::string> assembly =
        translateToCode(*module, CodeFormat::Assembly);
    if (failed(assembly))
      return 1;
    put(SPARSELT_OUTPUT_ASSEMBLY, *assembly);
  }
  put(SPARSELT_OUTPUT_CODE, *code);
  put(SPARSELT_OUTPUT_LAUNCH, toString(*launches));
  return 0;
}

int sparseltCompile(const char *source, const char *target,
                    sparseltOutputSink sink, void *context) {
  return compile(source, target, {sink, context}, /*withListings=*/false);
}

int sparseltCompileWithListings(const char *source, const char *target,
                                sparseltOutputSink sink, void *context) {
  return compile(source, target, {sink, context}, /*withListings=*/true);
}
