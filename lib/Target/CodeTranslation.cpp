//===- CodeTranslation.cpp - From ROCDL or NVVM to machine code -----------===//

#include "Target/Link.h"
#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/Target/Translate.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace mlir;
using namespace sparselt;

void sparselt::registerTranslations(DialectRegistry &registry) {
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
  registerROCDLDialectTranslation(registry);
}

static void initializeBackEnds() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
}

static std::unique_ptr<llvm::TargetMachine>
createMachine(const Target &target) {
  static std::once_flag initialized;
  std::call_once(initialized, initializeBackEnds);

  // PTX 8.5 has the ordered form of mma.sp. gfx950 is reported to mis-execute
  // one form of v_pk_fma_f32.
  StringRef features = !target.isAmd() ? "+ptx85"
                       : target.generation == Generation::CDNA4
                           ? "-packed-fp32-ops"
                           : "";
  llvm::Triple triple(target.isAmd() ? "amdgcn-amd-amdhsa"
                                     : "nvptx64-nvidia-cuda");
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  std::string error;
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, target.processor, features, options,
                                llvm::Reloc::PIC_));
}

static void optimize(llvm::Module &module, llvm::TargetMachine &machine) {
  // The ladder has unrolled and vectorised all that it wants.
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = tuning.LoopInterleaving = false;
  tuning.LoopVectorization = tuning.SLPVectorization = false;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O1)
      .run(module, modules);
}

namespace {
/// Without a handler, an error in the back end exits the process.
struct ErrorCollector : llvm::DiagnosticHandler {
  explicit ErrorCollector(std::string &errors) : errors(errors) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    llvm::raw_string_ostream stream(errors);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    if (info.getSeverity() == llvm::DS_Error)
      info.print(printer);
    return true;
  }

  std::string &errors;
};
} // namespace

FailureOr<std::string> sparselt::translateToCode(ModuleOp module,
                                                 CodeFormat format) {
  auto containers = module.getOps<gpu::GPUModuleOp>();
  if (!llvm::hasSingleElement(containers))
    return emitError(module.getLoc(),
                     "expected sparselt ops, from which to make kernels");
  const Target *target = findTarget(module);
  if (!target)
    return failure();

  std::string errors;
  llvm::LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<ErrorCollector>(errors));
  std::unique_ptr<llvm::Module> code =
      translateModuleToLLVMIR(*containers.begin(), context, "sparselt");
  if (!code)
    return failure();
  std::unique_ptr<llvm::TargetMachine> machine = createMachine(*target);
  code->setTargetTriple(machine->getTargetTriple());
  code->setDataLayout(machine->createDataLayout());
  // ROCm 6 and 7 both load version 5.
  if (target->isAmd())
    code->addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version", 500);
  optimize(*code, *machine);

  SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  bool links = target->isAmd() && format == CodeFormat::Loadable;
  if (format == CodeFormat::LLVMIR) {
    stream << *code;
  } else {
    llvm::legacy::PassManager passes;
    machine->addPassesToEmitFile(passes, stream, nullptr,
                                 links ? llvm::CodeGenFileType::ObjectFile
                                       : llvm::CodeGenFileType::AssemblyFile);
    passes.run(*code);
  }
  if (!errors.empty())
    return emitError(module.getLoc(), "code generation failed: ") << errors;
  if (!links)
    return std::string(bytes);
  llvm::Expected<std::string> linked = linkCodeObject(bytes);
  if (!linked)
    return emitError(module.getLoc(), "linking failed: ")
           << toString(linked.takeError());
  return std::move(*linked);
}
