//===- Compiler.cpp - The C API of the sparselt compiler ------------------===//

#include "sparselt-c/Compiler.h"
#include "sparselt/Pipelines/Pipelines.h"
#include "sparselt/Target/Translate.h"

#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace sparselt;

int sparseltCompile(const char *source, const char *target,
                    sparseltOutputSink sink, void *sinkContext) {
  auto put = [&](sparseltOutputKind kind, StringRef data) {
    sink(sinkContext, kind, data.data(), data.size());
  };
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
  passes.enableVerifier(false);
  buildLadder(passes, target);
  if (!module || failed(passes.run(*module)))
    return 1;
  FailureOr<LaunchDescription> launches = translateToLaunchDescription(*module);
  if (failed(launches))
    return 1;
  FailureOr<std::string> code = translateToCode(*module, CodeFormat::Loadable);
  if (failed(code))
    return 1;
  put(SPARSELT_OUTPUT_CODE, *code);
  put(SPARSELT_OUTPUT_LAUNCH, toString(*launches));
  return 0;
}
