//===- Outline.cpp - Move ops on whole matrices into programs -------------===//

#include "Host/Facts.h"
#include "Transforms/KernelDialects.h"
#include "Transforms/Schedule.h"
#include "sparselt/Host/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <unordered_map>

namespace sparselt {
#define GEN_PASS_DEF_OUTLINEPASS
#include "sparselt/Host/Passes.h.inc"
} // namespace sparselt

using namespace mlir;
using namespace sparselt;

static constexpr StringLiteral kProgramsName = "sparselt_programs";

ModuleOp sparselt::getPrograms(ModuleOp host) {
  return host.lookupSymbol<ModuleOp>(kProgramsName);
}

namespace {

using Function = OwningOpRef<func::FuncOp>;

/// An op apart from its place in the host: all that its programs depend on.
class Layer {
public:
  explicit Layer(Operation *op);

  llvm::hash_code hash() const;
  bool operator==(const Layer &other) const {
    return facts == other.facts && OperationEquivalence::isEquivalentTo(
                                       function.get(), other.function.get(),
                                       OperationEquivalence::IgnoreLocations);
  }

  /// The op alone, on arguments that have no facts yet.
  Function function;
  SmallVector<OperandFacts> facts;
};

/// The programs for one set of facts. Without `decode`, `prefill` serves every
/// token count.
struct Variant {
  func::FuncOp decode, prefill;
};

class Outliner {
public:
  Outliner(ModuleOp host, const Target &target,
           const OutlinePassOptions &options);

  LogicalResult outline(Operation *op);

private:
  FailureOr<func::FuncOp> createEntry(const Layer &layer);
  FailureOr<Variant> createVariant(const Layer &layer,
                                   FactsAttr OperandFacts::*facts,
                                   const Twine &name);
  func::FuncOp addProgram(Function program, const Twine &name);
  func::FuncOp declare(func::FuncOp like, const Twine &name);
  void emitCall(Emitter &b, const Layer &layer, Variant variant,
                ValueRange arguments) const;

  struct Hash {
    size_t operator()(const Layer &layer) const { return layer.hash(); }
  };

  SymbolTable symbols;
  ModuleOp programs;
  const Target &target;
  OutlinePassOptions options;
  /// The host function that each layer is replaced by a call to.
  std::unordered_map<Layer, func::FuncOp, Hash> entries;
};

} // namespace

static DestinationStyleOpInterface getOp(func::FuncOp function) {
  return cast<DestinationStyleOpInterface>(function.front().front());
}

/// Slices of one buffer differ in their offsets only, and should share kernels.
static Type eraseOffset(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || memref.getLayout().isIdentity())
    return type;
  auto [strides, offset] = memref.getStridesAndOffset();
  return MemRefType::Builder(memref).setLayout(StridedLayoutAttr::get(
      type.getContext(), offset ? ShapedType::kDynamic : 0, strides));
}

Layer::Layer(Operation *op)
    : facts(llvm::map_to_vector(op->getOpOperands(), inferFacts)) {
  Emitter b(op->getLoc(), op->getContext());
  auto types = llvm::map_to_vector(op->getOperandTypes(), eraseOffset);
  function = func::FuncOp::create(b, "layer", b.getFunctionType(types, {}));
  b.setInsertionPointToEnd(function->addEntryBlock());
  b.clone(*op)->setOperands(function->getArguments());
  func::ReturnOp::create(b);
}

llvm::hash_code Layer::hash() const {
  llvm::hash_code code(0);
  function.get()->walk([&](Operation *op) {
    code =
        llvm::hash_combine(code, OperationEquivalence::computeHash(
                                     op, OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::IgnoreLocations));
  });
  return code;
}

Outliner::Outliner(ModuleOp host, const Target &target,
                   const OutlinePassOptions &options)
    : symbols(host), programs(ModuleOp::create(host.getLoc(), kProgramsName)),
      target(target), options(options) {
  programs->setAttr(SparseLtDialect::kTargetAttrName,
                    StringAttr::get(host.getContext(), target.name));
  symbols.insert(programs);
}

func::FuncOp Outliner::declare(func::FuncOp like, const Twine &name) {
  func::FuncOp declaration = like.cloneWithoutRegions();
  declaration.setName(name.str());
  declaration.setPrivate();
  declaration->setAttr(
      SparseLtDialect::kOutputsAttrName,
      Builder(like).getI32IntegerAttr(getOp(like).getNumDpsInits()));
  symbols.insert(declaration, programs->getIterator());
  return declaration;
}

func::FuncOp Outliner::addProgram(Function program, const Twine &name) {
  func::FuncOp declaration = declare(*program, name);
  program->setName(declaration.getName());
  programs.push_back(program.release());
  return declaration;
}

FailureOr<Variant> Outliner::createVariant(const Layer &layer,
                                           FactsAttr OperandFacts::*facts,
                                           const Twine &name) {
  auto specialize = [&](int64_t tokens) -> Function {
    Function program = layer.function.get().clone();
    for (auto [index, operand] : llvm::enumerate(layer.facts))
      if (operand.*facts)
        program->setArgAttr(index, SparseLtDialect::kFactsAttrName,
                            operand.*facts);
    if (failed(assignSchedule(getOp(*program), target, tokens)))
      return nullptr;
    return program;
  };
  Function prefill = specialize(options.prefillTokens);
  Function decode = prefill ? specialize(options.decodeTokens) : nullptr;
  if (!decode)
    return failure();
  if (getOp(*decode)->getAttrDictionary() ==
      getOp(*prefill)->getAttrDictionary())
    return Variant{nullptr, addProgram(std::move(prefill), name)};
  return Variant{addProgram(std::move(decode), name + "_decode"),
                 addProgram(std::move(prefill), name + "_prefill")};
}

static void emitEither(Emitter &b, Value condition, function_ref<void()> then,
                       function_ref<void()> otherwise) {
  auto choice = scf::IfOp::create(b, condition, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(choice.thenBlock());
  then();
  b.setInsertionPointToStart(choice.elseBlock());
  otherwise();
}

/// Operand `index` of the layer's op, where the op is given `arguments`.
static HostOperand bind(const Layer &layer, unsigned index,
                        ValueRange arguments) {
  OpOperand &operand = getOp(layer.function.get())->getOpOperand(index);
  return {arguments[index], getHostOperand(operand).dimensions};
}

void Outliner::emitCall(Emitter &b, const Layer &layer, Variant variant,
                        ValueRange arguments) const {
  auto prefill = [&] { func::CallOp::create(b, variant.prefill, arguments); };
  auto decode = [&] { func::CallOp::create(b, variant.decode, arguments); };
  if (!variant.decode)
    return prefill();
  unsigned result =
      getOp(layer.function.get()).getDpsInitOperand(0)->getOperandNumber();
  Int tokens = bind(layer, result, arguments).emitSize(b, 2);
  emitEither(b, tokens > options.decodeTokens, prefill, decode);
}

FailureOr<func::FuncOp> Outliner::createEntry(const Layer &layer) {
  func::FuncOp function = layer.function.get();
  std::string name = ("sparselt_" + getOp(function)->getName().stripDialect() +
                      Twine(entries.size()))
                         .str();
  FailureOr<Variant> fast = createVariant(layer, &OperandFacts::wanted, name);
  if (failed(fast))
    return failure();
  bool isProven = llvm::all_of(layer.facts, [](const OperandFacts &facts) {
    return facts.wanted == facts.proven;
  });
  if (isProven && !fast->decode)
    return fast->prefill;

  func::FuncOp entry = declare(function, name + "_choose");
  auto b = Emitter::atBlockEnd(entry.getLoc(), entry.addEntryBlock());
  b.setInsertionPoint(func::ReturnOp::create(b));
  ValueRange arguments = entry.getArguments();
  auto callFast = [&] { emitCall(b, layer, *fast, arguments); };
  if (isProven) {
    callFast();
    return entry;
  }

  FailureOr<Variant> general =
      createVariant(layer, &OperandFacts::proven, name + "_general");
  if (failed(general))
    return failure();
  Values conditions;
  for (auto [index, facts] : llvm::enumerate(layer.facts))
    if (facts.wanted)
      emitConditions(b, bind(layer, index, arguments), facts, conditions);
  Int all(b, conditions.front());
  for (Value condition : llvm::drop_begin(conditions))
    all = all & condition;
  emitEither(b, all, callFast,
             [&] { emitCall(b, layer, *general, arguments); });
  return entry;
}

LogicalResult Outliner::outline(Operation *op) {
  Layer layer(op);
  auto known = entries.find(layer);
  if (known == entries.end()) {
    FailureOr<func::FuncOp> entry = createEntry(layer);
    if (failed(entry))
      return failure();
    known = entries.emplace(std::move(layer), *entry).first;
  }

  func::FuncOp entry = known->second;
  Emitter b(op->getLoc(), op);
  Values arguments(op->getOperands());
  for (auto [value, type] : llvm::zip(arguments, entry.getArgumentTypes()))
    if (value.getType() != type)
      value = memref::CastOp::create(b, type, value);
  func::CallOp::create(b, entry, arguments);
  op->erase();
  return success();
}

namespace {
struct OutlinePass : sparselt::impl::OutlinePassBase<OutlinePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(run(getOperation())))
      signalPassFailure();
  }

  LogicalResult run(ModuleOp host) {
    if (target.empty() && !host->hasAttr(SparseLtDialect::kTargetAttrName))
      return emitError(host.getLoc(),
                       "expected an option such as target=gfx942");
    const Target *chip = resolveTarget(host, target);
    if (!chip)
      return failure();
    if (decodeTokens < 1 || prefillTokens < decodeTokens ||
        prefillTokens > 1 << 30)
      return emitError(host.getLoc(), "expected 1 <= decode-tokens <= "
                                      "prefill-tokens <= 2^30");
    SmallVector<DestinationStyleOpInterface> ops = getMatrixOps(host);
    if (ops.empty())
      return success();
    if (Operation *taken = host.lookupSymbol(kProgramsName))
      return emitError(taken->getLoc(), "the module has been outlined before");

    Outliner outliner(host, *chip, {target, decodeTokens, prefillTokens});
    for (DestinationStyleOpInterface op : ops)
      if (failed(verifyOnHost(op, host)) || failed(verifyAddressable(op)) ||
          failed(outliner.outline(op)))
        return failure();
    return success();
  }
};
} // namespace
