//===- ProgramsToCalls.cpp - Define programs as calls of the runtime ------===//

#include "Host/Runtime.h"
#include "Support/View.h"
#include "sparselt/Host/Passes.h"
#include "sparselt/Model/TileLayouts.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace sparselt {
#define GEN_PASS_DEF_CONVERTPROGRAMSTOCALLSPASS
#include "sparselt/Host/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

/// The axes of a sparseltProgramBuffer.
static constexpr int kMaxRank = 3;

namespace {
/// The arguments of a program as sparseltProgramRun takes them, all in i64.
class Arguments {
public:
  explicit Arguments(Emitter &b) : b(b) {}

  void addScalar(Value scalar);
  void addMemRef(Value memref, bool isWritten);

  /// The input slots of the launch description.
  Values inputs;
  /// The fields of a sparseltProgramBuffer for each memref.
  Values buffers;
  int64_t numBuffers = 0;

private:
  Emitter &b;
};
} // namespace

static Value emitConstant(Emitter &b, int64_t number) {
  return Int::constant(b, number, b.getI64Type());
}

void Arguments::addScalar(Value scalar) {
  Type bits = b.getIntegerType(scalar.getType().getIntOrFloatBitWidth());
  scalar = b.createOrFold<arith::BitcastOp>(bits, scalar);
  inputs.push_back(Int(b, scalar).to(b.getI64Type()));
}

void Arguments::addMemRef(Value memref, bool isWritten) {
  auto type = cast<MemRefType>(memref.getType());
  auto metadata = memref::ExtractStridedMetadataOp::create(b, memref);
  auto toWord = [&](Value index) { return emitWord(b, index); };
  Value offset = toWord(metadata.getOffset());
  auto sizes = llvm::map_to_vector(metadata.getSizes(), toWord);
  auto strides = llvm::map_to_vector(metadata.getStrides(), toWord);

  FactsAttr facts = lookupFacts(memref);
  int64_t alignment =
      std::min<int64_t>(facts ? facts.getAlign() : 1, kMaxAccessBytes);
  for (int64_t field : {int64_t(inputs.size()), alignment, int64_t(isWritten),
                        int64_t(getByteWidth(type.getElementType()))})
    buffers.push_back(emitConstant(b, field));
  buffers.push_back(offset);
  for (ArrayRef<Value> list : {ArrayRef(sizes), ArrayRef(strides)}) {
    buffers.append(list.begin(), list.end());
    buffers.append(kMaxRank - list.size(), emitConstant(b, 1));
  }
  ++numBuffers;

  inputs.push_back(emitAddress(b, memref));
  auto addDynamic = [&](ArrayRef<int64_t> spelled, ArrayRef<Value> numbers) {
    for (auto [known, number] : llvm::zip(spelled, numbers))
      if (ShapedType::isDynamic(known))
        inputs.push_back(number);
  };
  auto layout = dyn_cast<StridedLayoutAttr>(type.getLayout());
  addDynamic(layout ? layout.getOffset() : 0, offset);
  addDynamic(type.getShape(), sizes);
  if (layout)
    addDynamic(layout.getStrides(), strides);
}

static Value emitArray(Emitter &b, ValueRange words) {
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  Value array = LLVM::AllocaOp::create(b, pointer, b.getI64Type(),
                                       emitConstant(b, words.size()));
  for (auto [index, word] : llvm::enumerate(words))
    LLVM::StoreOp::create(
        b, word,
        LLVM::GEPOp::create(b, pointer, b.getI64Type(), array,
                            ArrayRef<LLVM::GEPArg>(int32_t(index))));
  return array;
}

static bool isProgramArgument(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    return type.isSignlessIntOrFloat() && type.getIntOrFloatBitWidth() <= 64;
  return memref.isStrided() && memref.getRank() <= kMaxRank &&
         getPartType(memref.getElementType()).isIntOrIndexOrFloat();
}

static LogicalResult define(func::FuncOp program, StringRef launch,
                            LLVM::GlobalOp code, Runtime &runtime) {
  auto outputs =
      program->getAttrOfType<IntegerAttr>(SparseLtDialect::kOutputsAttrName);
  if (!program.isDeclaration() || !outputs || program.getNumResults() != 0 ||
      !llvm::all_of(program.getArgumentTypes(), isProgramArgument))
    return program.emitOpError("has a launch description, but is no program");

  auto b = Emitter::atBlockEnd(program.getLoc(), program.addEntryBlock());
  Arguments arguments(b);
  int64_t firstOutput =
      program.getNumArguments() - outputs.getValue().getLimitedValue();
  for (BlockArgument argument : program.getArguments()) {
    if (isa<MemRefType>(argument.getType()))
      arguments.addMemRef(argument, argument.getArgNumber() >= firstOutput);
    else
      arguments.addScalar(argument);
  }
  int64_t codeBytes = cast<StringAttr>(code.getValueAttr()).size() - 1;
  LLVM::GlobalOp description =
      runtime.addText(program.getName() + "_launch", launch);
  runtime.emitCall(
      b, "sparseltProgramRun",
      {runtime.emitState(b), LLVM::AddressOfOp::create(b, code),
       emitConstant(b, codeBytes), LLVM::AddressOfOp::create(b, description),
       emitArray(b, arguments.inputs), emitConstant(b, arguments.inputs.size()),
       emitArray(b, arguments.buffers), emitConstant(b, arguments.numBuffers)});
  func::ReturnOp::create(b);
  return success();
}

static LogicalResult convert(ModuleOp host, StringRef bytes) {
  Runtime runtime(host);
  moveBuffersToDevice(host, runtime);
  LLVM::GlobalOp code = runtime.addText("sparselt_code", bytes);
  // HIP reads the ELF headers in place.
  code.setAlignment(16);
  for (auto function : host.getOps<func::FuncOp>())
    if (auto launch = function->getAttrOfType<StringAttr>(
            SparseLtDialect::kLaunchAttrName))
      if (failed(define(function, launch, code, runtime)))
        return failure();
  return success();
}

/// Lets tools that lack the dialect read the module.
static void dropAttributes(ModuleOp host) {
  host->removeAttr(SparseLtDialect::kCodeAttrName);
  host->removeAttr(SparseLtDialect::kTargetAttrName);
  for (auto function : host.getOps<FunctionOpInterface>()) {
    function->removeAttr(SparseLtDialect::kLaunchAttrName);
    function->removeAttr(SparseLtDialect::kOutputsAttrName);
    SmallVector<DictionaryAttr> all;
    function.getAllArgAttrs(all);
    for (DictionaryAttr &attributes : all) {
      NamedAttrList rest(attributes);
      rest.erase(SparseLtDialect::kFactsAttrName);
      attributes = rest.getDictionary(host.getContext());
    }
    function.setAllArgAttrs(all);
  }
}

namespace {
struct ConvertProgramsToCallsPass
    : sparselt::impl::ConvertProgramsToCallsPassBase<
          ConvertProgramsToCallsPass> {
  void runOnOperation() override {
    ModuleOp host = getOperation();
    if (ModuleOp programs = getPrograms(host)) {
      emitError(programs.getLoc(), "the programs have no code yet; "
                                   "--sparselt-serialize-programs makes it");
      return signalPassFailure();
    }
    auto code = host->getAttrOfType<StringAttr>(SparseLtDialect::kCodeAttrName);
    if (code && failed(convert(host, code)))
      return signalPassFailure();
    dropAttributes(host);
  }
};
} // namespace
