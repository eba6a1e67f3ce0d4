//===- MatmulOp.cpp - Syntax and rules of sparselt.matmul -----------------===//

#include "Verifiers.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;

static constexpr StringLiteral kAxisNames[] = {"b", "m", "n", "k"};
static constexpr unsigned kNumAxes = std::size(kAxisNames);

AffineMap MatmulOp::getMap(OpOperand &operand) {
  return cast<AffineMapAttr>(getIndexingMaps()[operand.getOperandNumber()])
      .getValue();
}

std::optional<unsigned> MatmulOp::getDimension(OpOperand &operand, Axis axis) {
  return getMap(operand).getResultPosition(
      getAffineDimExpr(axis, getContext()));
}

BlockArgument MatmulOp::appendInput(Value input, AffineMap map) {
  SmallVector<Attribute> maps(getIndexingMaps().getValue());
  maps.insert(maps.end() - getOutputs().size(), AffineMapAttr::get(map));
  setIndexingMapsAttr(ArrayAttr::get(getContext(), maps));
  SmallVector<int32_t> guards(getGuards());
  guards.push_back(-1);
  setGuards(guards);
  getInputsMutable().append(input);
  return getEpilogue().addArgument(getElementTypeOrSelf(input), input.getLoc());
}

void MatmulOp::eraseInput(unsigned index) {
  SmallVector<Attribute> maps(getIndexingMaps().getValue());
  maps.erase(maps.begin() + getInputsMutable()[index].getOperandNumber());
  setIndexingMapsAttr(ArrayAttr::get(getContext(), maps));
  SmallVector<int32_t> guards(getGuards());
  guards.erase(guards.begin() + index);
  for (int32_t &guard : guards)
    guard -= guard > int32_t(index);
  setGuards(guards);
  if (getGroupedBy() > int32_t(index))
    setGroupedBy(getGroupedBy() - 1);
  getInputsMutable().erase(index);
  getEpilogue().eraseArgument(getNumSums() + index);
}

MatmulOp::Output MatmulOp::getOutput(unsigned index) {
  return {getOutputs()[index], getMap(getOutputsMutable()[index]),
          getYield()->getOperand(index)};
}

MatmulOp MatmulOp::withOutputs(RewriterBase &rewriter,
                               ArrayRef<Output> outputs) {
  SmallVector<Attribute> maps(
      getIndexingMaps().getValue().drop_back(getOutputs().size()));
  SmallVector<Value> destinations, elements;
  SmallVector<Type> results;
  for (const Output &output : outputs) {
    maps.push_back(AffineMapAttr::get(output.map));
    destinations.push_back(output.destination);
    elements.push_back(output.element);
    if (isa<TensorType>(output.destination.getType()))
      results.push_back(output.destination.getType());
  }
  auto op =
      create(rewriter, getLoc(), results, getValues(), getPositions(),
             getDense(), getInputs(), destinations, rewriter.getArrayAttr(maps),
             getGuardsAttr(), getFastAccumulationAttr(), getScheduleAttr(),
             getPairedAttr(), getGroupedByAttr());
  op->setDiscardableAttrs((*this)->getDiscardableAttrDictionary());
  rewriter.inlineRegionBefore(getEpilogue(), op.getEpilogue(),
                              op.getEpilogue().end());
  rewriter.modifyOpInPlace(op.getYield(),
                           [&] { op.getYield()->setOperands(elements); });
  return op;
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

namespace {
/// `%operand[m, n] if %guard : type`
struct IndexedOperand {
  OpAsmParser::UnresolvedOperand operand;
  SmallVector<unsigned> axes;
  std::optional<OpAsmParser::UnresolvedOperand> guard;
  Type type;

  ParseResult parse(OpAsmParser &parser, bool allowGuard) {
    auto parseAxis = [&]() -> ParseResult {
      StringRef name;
      SMLoc loc = parser.getCurrentLocation();
      if (parser.parseKeyword(&name))
        return failure();
      axes.push_back(llvm::find(kAxisNames, name) - kAxisNames);
      if (axes.back() == kNumAxes)
        return parser.emitError(loc, "expected one of the axes b, m, n and k");
      return success();
    };
    if (parser.parseOperand(operand) ||
        parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalSquare,
                                       parseAxis))
      return failure();
    if (allowGuard && succeeded(parser.parseOptionalKeyword("if")) &&
        parser.parseOperand(guard.emplace()))
      return failure();
    return parser.parseColonType(type);
  }
};
} // namespace

ParseResult MatmulOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<IndexedOperand> operands;
  auto parseGroup = [&](bool allowGuards = false) {
    return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
      return operands.emplace_back().parse(parser, allowGuards);
    });
  };
  auto parseFactor = [&](StringRef keyword, size_t total) -> ParseResult {
    SMLoc loc = parser.getCurrentLocation();
    if (parser.parseKeyword(keyword) || parseGroup())
      return failure();
    if (operands.size() != total)
      return parser.emitError(
          loc, "expected sparse(values, positions) and dense(matrix)");
    return success();
  };
  Builder &builder = parser.getBuilder();
  Properties &properties = state.getOrAddProperties<Properties>();
  if (succeeded(parser.parseOptionalKeyword("paired")))
    properties.paired = builder.getUnitAttr();
  std::optional<OpAsmParser::UnresolvedOperand> counts;
  if (succeeded(parser.parseOptionalKeyword("grouped")) &&
      (parser.parseKeyword("by") || parser.parseOperand(counts.emplace())))
    return failure();
  if (parseFactor("sparse", 2) || parseFactor("dense", 3) ||
      (succeeded(parser.parseOptionalKeyword("ins")) &&
       parseGroup(/*allowGuards=*/true)))
    return failure();
  int numInputs = operands.size() - 3;
  if (parser.parseKeyword("outs") || parseGroup() ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parser.parseRegion(*state.addRegion()) ||
      parser.parseOptionalArrowTypeList(state.types))
    return failure();

  SmallVector<AffineMap> maps;
  for (IndexedOperand &entry : operands) {
    if (parser.resolveOperand(entry.operand, entry.type, state.operands))
      return failure();
    maps.push_back(AffineMap::getMultiDimMapWithTargets(kNumAxes, entry.axes,
                                                        builder.getContext()));
  }
  auto inputs = ArrayRef(operands).slice(3, numInputs);
  auto findInput = [&](OpAsmParser::UnresolvedOperand wanted, StringRef what,
                       int32_t &number) -> ParseResult {
    number = llvm::find_if(inputs,
                           [&](const IndexedOperand &input) {
                             return input.operand.name == wanted.name &&
                                    input.operand.number == wanted.number;
                           }) -
             inputs.begin();
    if (number == numInputs)
      return parser.emitError(wanted.location)
             << "expected " << what << " to be one of the ins";
    return success();
  };
  SmallVector<int32_t> guards(numInputs, -1);
  for (auto [input, guard] : llvm::zip_equal(inputs, guards))
    if (input.guard && findInput(*input.guard, "the guard", guard))
      return failure();
  if (int32_t number; counts) {
    if (findInput(*counts, "the counts", number))
      return failure();
    properties.grouped_by = builder.getSI32IntegerAttr(number);
  }

  properties.indexing_maps = builder.getAffineMapArrayAttr(maps);
  properties.guards = builder.getDenseI32ArrayAttr(guards);
  properties.operandSegmentSizes = {1, 1, 1, numInputs,
                                    int(operands.size()) - 3 - numInputs};
  return verifyInherentAttrs(state.name, state.attributes, [&] {
    return parser.emitError(parser.getNameLoc());
  });
}

void MatmulOp::print(OpAsmPrinter &printer) {
  MutableArrayRef<OpOperand> operands = getOperation()->getOpOperands();
  auto printOperand = [&](OpOperand &operand) {
    printer << operand.get();
    if (AffineMap map = getMap(operand); map.getNumResults()) {
      printer << '[';
      llvm::interleaveComma(
          llvm::seq(map.getNumResults()), printer,
          [&](unsigned i) { printer << kAxisNames[map.getDimPosition(i)]; });
      printer << ']';
    }
    size_t input = size_t(operand.getOperandNumber()) - 3;
    if (input < getGuards().size() && getGuards()[input] >= 0)
      printer << " if " << getInputs()[getGuards()[input]];
    printer << " : " << operand.get().getType();
  };
  auto printGroup = [&](StringRef keyword, size_t count) {
    if (count == 0)
      return;
    printer.printNewline();
    printer << "    " << keyword << '(';
    llvm::interleaveComma(operands.take_front(count), printer, printOperand);
    printer << ')';
    operands = operands.drop_front(count);
  };
  if (getPaired())
    printer << " paired";
  if (isGrouped())
    printer << " grouped by " << getCounts().get();
  printGroup("sparse", 2);
  printGroup("dense", 1);
  printGroup("ins", getInputs().size());
  printGroup("outs", getOutputs().size());
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getAttrs(),
      {getIndexingMapsAttrName(), getGuardsAttrName(), getPairedAttrName(),
       getGroupedByAttrName(), getOperandSegmentSizesAttrName()});
  printer << ' ';
  printer.printRegion(getEpilogue());
  printer.printOptionalArrowTypeList(getResultTypes());
}

//===----------------------------------------------------------------------===//
// Rules
//===----------------------------------------------------------------------===//

namespace {
/// What the op asks of one operand.
struct Role {
  StringRef name;
  /// Axis names that the operand must have, and that it may have.
  StringRef required, allowed;
  /// The dense columns that one element stands for.
  int columns = 1;
  /// The rows that it has for each m.
  int rows = 1;
};
} // namespace

static Role getRole(MatmulOp op, OpOperand &operand, bool isBatched) {
  int bytes = op.getValues().getType().getElementTypeBitWidth() / 8;
  StringRef sparseAxes = op.isGrouped() ? "bmk" : "mk";
  int halves = op.getNumSums();
  if (&operand == &op.getValuesMutable())
    return {"the values", sparseAxes, "bmk", 2, halves};
  if (&operand == &op.getPositionsMutable())
    return {"the positions", sparseAxes, "bmk",
            getColumnsPerPositionByte(bytes), halves};
  if (&operand == &op.getDenseMutable())
    return {"the dense matrix", "nk", op.isGrouped() ? "nk" : "bnk"};
  if (op.isGrouped() && &operand == &op.getCounts())
    return {"the counts", "b", "b"};
  if (!op.isDpsInit(&operand))
    return {"an input", "", "bmn"};
  if (&operand != &op.getOutputsMutable()[0] &&
      MatmulOp::isMaximum(operand.get()) &&
      getElementTypeOrSelf(operand.get()).isF32())
    return {"a maximum", "", ""};
  if (op.isGrouped())
    return {"an output", "mn", "mn"};
  return {"an output", isBatched ? "bmn" : "mn", "bmn"};
}

static LogicalResult verifyAxes(MatmulOp op) {
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  if (op.getIndexingMaps().size() != operands.size())
    return op.emitOpError("expected one indexing map for each operand");
  if (op.getGroupedBy() < -1 ||
      op.getGroupedBy() >= int64_t(op.getInputs().size()) ||
      (op.isGrouped() &&
       !getElementTypeOrSelf(op.getCounts().get()).isInteger(32)))
    return op.emitOpError("expected the counts to be an input of i32");
  bool isBatched = false;
  for (OpOperand &operand : operands) {
    auto type = dyn_cast<ShapedType>(operand.get().getType());
    AffineMap map = op.getMap(operand);
    if (map.getNumDims() != kNumAxes || !map.isProjectedPermutation() ||
        map.getNumResults() != (type ? type.getRank() : 0))
      return op.emitOpError()
             << "expected operand " << operand.getOperandNumber()
             << " to name a different axis for each of its dimensions";
    isBatched |= op.getDimension(operand, MatmulOp::B).has_value();
  }

  std::optional<int64_t> sizes[kNumAxes];
  for (OpOperand &operand : operands) {
    Role role = getRole(op, operand, isBatched);
    for (auto [axis, name] : llvm::enumerate(kAxisNames)) {
      auto dimension = op.getDimension(operand, MatmulOp::Axis(axis));
      if (dimension ? !role.allowed.contains(name)
                    : role.required.contains(name))
        return op.emitOpError()
               << "expected " << role.name << " to have "
               << (dimension ? "no" : "the") << " axis " << name;
      if (!dimension)
        continue;
      int64_t size =
          cast<ShapedType>(operand.get().getType()).getDimSize(*dimension);
      if (ShapedType::isDynamic(size))
        continue;
      if (axis == MatmulOp::K &&
          llvm::MulOverflow<int64_t>(size, role.columns, size))
        return op.emitOpError("has too large a k");
      if (axis == MatmulOp::M && size % role.rows)
        return op.emitOpError()
               << "expected " << role.name << " to have two halves, but got "
               << size << " rows";
      if (axis == MatmulOp::M)
        size /= role.rows;
      if (sizes[axis].value_or(size) != size)
        return op.emitOpError() << "expected " << name << " = " << *sizes[axis]
                                << ", but " << role.name << " gives " << size;
      sizes[axis] = size;
    }
  }
  int perByte = getRole(op, op.getPositionsMutable(), isBatched).columns;
  if (int64_t k = sizes[MatmulOp::K].value_or(0); k % perByte)
    return op.emitOpError()
           << "expected k to be a multiple of " << perByte << ", but got " << k;
  return success();
}

LogicalResult MatmulOp::verify() {
  Type element = getValues().getType().getElementType();
  if (Type dense = getDense().getType().getElementType(); dense != element)
    return emitOpError() << "expected both factors to have one type, but got "
                         << element << " and " << dense;
  return failure(failed(verifyFactorType(*this, element)) ||
                 failed(verifyDestinations(*this)) ||
                 failed(verifyAxes(*this)));
}

LogicalResult MatmulOp::verifyRegions() {
  Builder builder(getContext());
  Type sum = getValues().getType().getElementType().isInteger()
                 ? Type(builder.getI32Type())
                 : builder.getF32Type();
  if (failed(verifyEpilogue(getEpilogue(), SmallVector<Type>(getNumSums(), sum),
                            getInputs(), getGuards(), getOutputs())))
    return failure();
  if (isGrouped() && getGuards()[getGroupedBy()] >= 0)
    return emitOpError("expected the counts to have no guard");
  return success();
}
