//===- sparselt-compile.cpp - From an .mlir file to a code object ---------===//

#include "sparselt/Pipelines/Pipelines.h"
#include "sparselt/Target/Translate.h"

#include "mlir/IR/AsmState.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace sparselt;
namespace cl = llvm::cl;

static cl::OptionCategory category("sparselt-compile options");
static cl::opt<std::string> inputPath(cl::Positional, cl::Required,
                                      cl::desc("<input .mlir>"),
                                      cl::cat(category));
static cl::opt<std::string> outputPath(
    "o", cl::init("-"), cl::value_desc("file"), cl::cat(category),
    cl::desc("The output; code gets its launch description in <file>.launch"));
static cl::opt<std::string>
    targetName("target", cl::Required, cl::value_desc("chip"),
               cl::desc("Such as gfx942, gfx1201, sm_80 or sm_90a"),
               cl::cat(category));
static cl::opt<CodeFormat> format(
    "emit", cl::init(CodeFormat::Loadable), cl::desc("What to write"),
    cl::cat(category),
    cl::values(clEnumValN(CodeFormat::Loadable, "code",
                          "A code object, or PTX (default)"),
               clEnumValN(CodeFormat::Assembly, "asm",
                          "AMDGPU assembly, or PTX"),
               clEnumValN(CodeFormat::LLVMIR, "llvm", "Optimised LLVM IR")));

static LogicalResult refuse(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "sparselt-compile") << message << "\n";
  return failure();
}

static LogicalResult write(StringRef path, StringRef content) {
  llvm::Error error = llvm::writeToOutput(path, [&](raw_ostream &stream) {
    stream << content;
    return llvm::Error::success();
  });
  return error ? refuse(toString(std::move(error))) : success();
}

static LogicalResult compile(const std::string &outputPath, CodeFormat format) {
  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> input = openInputFile(inputPath, &error);
  if (!input)
    return refuse(error);
  if (llvm::sys::fs::equivalent(inputPath, outputPath))
    return refuse("the output would overwrite the input '" + inputPath + "'");
  StringRef text = input->getBuffer();
  text.consume_front("\xEF\xBB\xBF");

  DialectRegistry registry;
  registerDialects(registry);
  registerTranslations(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(text, input->getBufferIdentifier()),
      SMLoc());
  SourceMgrDiagnosticHandler handler(sources, &context);

  auto module = parseSourceFile<ModuleOp>(sources, &context);
  PassManager passes(&context);
  buildPipeline(passes, targetName);
  if (!module || failed(applyPassManagerCLOptions(passes)) ||
      failed(passes.run(*module)))
    return failure();
  FailureOr<std::string> code = translateToCode(*module, format);
  if (failed(code))
    return failure();
  if (format == CodeFormat::Loadable && outputPath != "-") {
    FailureOr<LaunchDescription> launches =
        translateToLaunchDescription(*module);
    if (failed(launches) ||
        failed(write(outputPath + ".launch", toString(*launches))))
      return failure();
  }
  return write(outputPath, *code);
}

int main(int argc, char **argv) {
  llvm::InitLLVM lifetime(argc, argv);
  cl::HideUnrelatedOptions(category);
  registerAsmPrinterCLOptions();
  registerPassManagerCLOptions();
  cl::ParseCommandLineOptions(argc, argv, "Compiles sparselt IR for a GPU\n");
  // LLD resets all options when it runs, so this must be a copy.
  return failed(compile(std::string(outputPath), format));
}
