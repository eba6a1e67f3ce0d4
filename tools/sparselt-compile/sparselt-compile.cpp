//===- sparselt-compile.cpp - From IR or a list of problems to code -------===//

#include "sparselt.h"
#include "sparselt/Host/Passes.h"
#include "sparselt/Pipelines/Pipelines.h"
#include "sparselt/Target/Translate.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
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
                                      cl::desc("<input>"), cl::cat(category));
static cl::opt<std::string> outputPath(
    "o", cl::init("-"), cl::value_desc("path"), cl::cat(category),
    cl::desc("The output; code gets its launch description in <path>.launch"));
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
static cl::opt<bool> isList(
    "problems", cl::cat(category),
    cl::desc("The input lists problems, and the output is their kernel cache"));
static cl::opt<int> computeUnits(
    "compute-units", cl::value_desc("count"), cl::cat(category),
    cl::desc("With --problems: those of the device that will serve"));

static LogicalResult refuse(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "sparselt-compile") << message << "\n";
  return failure();
}

/// Whether the output is no file of its own, but a pipe, a device or stdout.
static bool isStream() {
  bool isOther = false;
  return outputPath == "-" ||
         (!llvm::sys::fs::is_other(outputPath, isOther) && isOther);
}

/// llvm::writeToOutput would put a file in the place of a pipe or a device.
static llvm::Error writeInPlace(StringRef path, const auto &content) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (!error) {
    stream << content;
    stream.flush();
    error = stream.error();
    stream.clear_error();
  }
  return llvm::errorCodeToError(error);
}

static LogicalResult write(StringRef suffix, auto content) {
  std::string path = outputPath + suffix.str();
  if (llvm::sys::fs::equivalent(inputPath, path))
    return refuse("the output would overwrite the input '" + inputPath + "'");
  auto print = [&](raw_ostream &stream) {
    stream << content;
    return llvm::Error::success();
  };
  // A rename would also replace a link, such as /dev/stdout.
  bool isInPlace = isStream() || llvm::sys::fs::is_symlink_file(path);
  llvm::Error error = isInPlace ? writeInPlace(path, content)
                                : llvm::writeToOutput(path, print);
  if (!error)
    return success();
  return refuse("cannot write to '" + path +
                "': " + errorToErrorCode(std::move(error)).message());
}

static LogicalResult fillCache(StringRef list) {
  if (outputPath == "-")
    return refuse("--problems needs -o, the folder of the cache");
  if (format.getNumOccurrences())
    return refuse("--emit does not go with --problems");
  sparseltFillCounts counts;
  if (sparseltFillCache(outputPath.c_str(), list.data(), list.size(),
                        targetName.c_str(), computeUnits, &counts))
    return refuse(inputPath + ": " + sparseltGetLastError());
  llvm::outs() << "problems: " << counts.problems
               << ", kernels: " << counts.kernels
               << ", newly compiled: " << counts.compiled << "\n";
  return success();
}

/// Writes the code of `kernels`. Beside loadable code go the launch description
/// of each function, and the rest of `host`, if there is one.
static LogicalResult writeOutputs(ModuleOp kernels, ModuleOp host) {
  FailureOr<std::string> code = translateToCode(kernels, format);
  if (failed(code))
    return failure();
  if (format != CodeFormat::Loadable || isStream())
    return write("", *code);

  FailureOr<std::string> launches = describeAllLaunches(kernels);
  if (failed(launches) || failed(write("", *code)) ||
      failed(write(".launch", *launches)))
    return failure();
  if (!host)
    return success();
  kernels.erase();
  return write(".host.mlir", host);
}

static LogicalResult compile(ModuleOp module) {
  PassManager passes(module.getContext());
  if (failed(applyPassManagerCLOptions(passes)))
    return failure();
  FailureOr<ModuleOp> kernels = lowerToKernels(module, targetName, passes);
  if (failed(kernels))
    return failure();
  return writeOutputs(*kernels, *kernels == module ? nullptr : module);
}

static LogicalResult run() {
  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> input = openInputFile(inputPath, &error);
  if (!input)
    return refuse(error);
  StringRef text = input->getBuffer();
  if (isList)
    return fillCache(text);
  if (computeUnits.getNumOccurrences())
    return refuse("--compute-units goes with --problems only");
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
  return module ? compile(*module) : failure();
}

int main(int argc, char **argv) {
  llvm::InitLLVM lifetime(argc, argv);
  cl::HideUnrelatedOptions(category);
  registerAsmPrinterCLOptions();
  registerPassManagerCLOptions();
  cl::ParseCommandLineOptions(
      argc, argv,
      "Compiles sparselt IR, linalg IR or a list of problems for a GPU\n");
  return failed(run());
}
