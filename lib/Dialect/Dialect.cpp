//===- Dialect.cpp - The sparselt dialect, its attributes and types -------===//

#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace sparselt;

using EmitError = function_ref<InFlightDiagnostic()>;

template <typename T>
static FailureOr<SmallVector<T>>
parseList(AsmParser &parser, function_ref<ParseResult(T &)> parseEntry) {
  SmallVector<T> list;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        return parseEntry(list.emplace_back());
      }))
    return failure();
  return list;
}

static FailureOr<SmallVector<int64_t>> parseIntList(AsmParser &parser) {
  return parseList<int64_t>(
      parser, [&](int64_t &value) { return parser.parseInteger(value); });
}

static void printIntList(AsmPrinter &printer, ArrayRef<int64_t> list) {
  printer << '[' << list << ']';
}

static FailureOr<SmallVector<Coord>> parseSteps(AsmParser &parser) {
  return parseList<Coord>(parser, [&](Coord &step) {
    return failure(parser.parseLParen() || parser.parseInteger(step.row) ||
                   parser.parseComma() || parser.parseInteger(step.col) ||
                   parser.parseRParen());
  });
}

static void printSteps(AsmPrinter &printer, ArrayRef<Coord> steps) {
  printer << '[';
  llvm::interleaveComma(steps, printer, [&](Coord step) {
    printer << '(' << step.row << ", " << step.col << ')';
  });
  printer << ']';
}

#include "sparselt/Dialect/Dialect.cpp.inc"
#include "sparselt/Dialect/Enums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "sparselt/Dialect/Attributes.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "sparselt/Dialect/Types.cpp.inc"

//===----------------------------------------------------------------------===//
// Dialect
//===----------------------------------------------------------------------===//

namespace {
struct Aliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute attr, raw_ostream &os) const override {
    if (!isa<LayoutAttr, ScheduleAttr, RowScheduleAttr, FactsAttr>(attr))
      return AliasResult::NoAlias;
    os << attr.getAbstractAttribute().getName().split('.').second;
    return AliasResult::OverridableAlias;
  }
};
} // namespace

void SparseLtDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "sparselt/Dialect/Attributes.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "sparselt/Dialect/Types.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "sparselt/Dialect/Ops.cpp.inc"
      >();
  addInterfaces<Aliases>();
}

LogicalResult SparseLtDialect::verifyOperationAttribute(Operation *op,
                                                        NamedAttribute attr) {
  StringRef name = attr.getName();
  Attribute value = attr.getValue();
  auto text = dyn_cast<StringAttr>(value);
  if (name == kTargetAttrName && text) {
    if (!lookupTarget(text.strref()))
      return op->emitError(describeUnknownTarget(text.strref()));
    return success();
  }
  if ((name == kScheduleAttrName && isa<ScheduleAttr>(value)) ||
      ((name == kOccupancyAttrName || name == kOutputsAttrName) &&
       isa<IntegerAttr>(value)) ||
      ((name == kCodeAttrName || name == kLaunchAttrName) && text) ||
      (llvm::is_contained(
           {kPipelinedAttrName, kPersistentAttrName, kOverlapsAttrName},
           name) &&
       isa<UnitAttr>(value)))
    return success();
  return op->emitError() << "unexpected attribute " << name << " = " << value;
}

LogicalResult SparseLtDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                        unsigned index,
                                                        NamedAttribute attr) {
  auto facts = dyn_cast<FactsAttr>(attr.getValue());
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (attr.getName() != kFactsAttrName || !facts || !function)
    return op->emitError() << "expected argument " << index << " to have "
                           << kFactsAttrName << " = #sparselt.facts<...>";
  auto type = dyn_cast<ShapedType>(function.getArgumentTypes()[index]);
  if (!type || !type.hasRank())
    return op->emitError() << "argument " << index << " has facts but no shape";
  if (size_t count = facts.getMultiples().size();
      count && count != type.getShape().size())
    return op->emitError() << "expected " << type.getRank()
                           << " multiples for argument " << index
                           << ", but got " << count;
  return success();
}

ElementType sparselt::toElementType(Type type) {
  using enum ElementType;
  return llvm::TypeSwitch<Type, ElementType>(type)
      .Case([](Float16Type) { return F16; })
      .Case([](BFloat16Type) { return BF16; })
      .Case([](Float8E4M3FNType) { return E4M3; })
      .Case([](Float8E5M2Type) { return E5M2; })
      .Case([](Float8E4M3FNUZType) { return E4M3FNUZ; })
      .Case([](Float8E5M2FNUZType) { return E5M2FNUZ; })
      .Case([](IntegerType type) { return type.getWidth() == 8 ? I8 : I32; })
      .Default(F32);
}

Type sparselt::getPartType(Type number) {
  auto complex = dyn_cast<ComplexType>(number);
  return complex ? complex.getElementType() : number;
}

int sparselt::getByteWidth(Type element) {
  if (isa<ComplexType>(element))
    return 2 * getByteWidth(getPartType(element));
  return element.isIndex()
             ? 8
             : llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
}

const Target *sparselt::findTarget(Operation *op) {
  for (Operation *around = op; around; around = around->getParentOp())
    if (auto name =
            around->getAttrOfType<StringAttr>(SparseLtDialect::kTargetAttrName))
      return lookupTarget(name.strref());
  emitError(op->getLoc()) << "the module has no "
                          << SparseLtDialect::kTargetAttrName
                          << " attribute; --sparselt-schedule sets it";
  return nullptr;
}

static bool hasStride(MemRefType view, int dimension, int64_t stride) {
  return view.isStrided() &&
         view.getStridesAndOffset().first[dimension] == stride;
}

std::optional<int> sparselt::getContiguousAxis(MemRefType view) {
  // An axis of one element says nothing, whatever its stride.
  if (hasStride(view, 1, 1) &&
      (view.getDimSize(2) == 1 || !hasStride(view, 2, 1)))
    return 0;
  return hasStride(view, 2, 1) ? std::optional(1) : std::nullopt;
}

bool sparselt::isBroadcast(MemRefType view, int dimension) {
  return hasStride(view, dimension, 0);
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

LogicalResult FactsAttr::verify(EmitError emitError, int64_t align,
                                ArrayRef<int64_t> multiples,
                                int64_t maxStride) {
  if (align < 1 || !llvm::isPowerOf2_64(align))
    return emitError() << "expected align to be a power of two, but got "
                       << align;
  if (maxStride < 0 || llvm::any_of(multiples, [](int64_t m) { return m < 1; }))
    return emitError() << "expected positive multiples and max_stride";
  return success();
}

ScheduleAttr ScheduleAttr::get(MLIRContext *context, const Schedule &schedule) {
  SmallVector<int64_t> cluster;
  if (schedule.clusterM * schedule.clusterN > 1)
    cluster = {schedule.clusterM, schedule.clusterN};
  return get(context, schedule.instruction->name,
             {schedule.tileM, schedule.tileN, schedule.tileK},
             {schedule.wavesM, schedule.wavesN}, schedule.stages,
             schedule.splitK, cluster, schedule.band);
}

Schedule ScheduleAttr::getValue() const {
  ArrayRef<int64_t> tile = getTile(), cluster = getCluster();
  return {.instruction = lookupInstruction(getInstruction()),
          .tileM = int(tile[0]),
          .tileN = int(tile[1]),
          .tileK = int(tile[2]),
          .wavesM = int(getWaves()[0]),
          .wavesN = int(getWaves()[1]),
          .stages = int(getStages()),
          .splitK = int(getSplitK()),
          .clusterM = cluster.empty() ? 1 : int(cluster[0]),
          .clusterN = cluster.empty() ? 1 : int(cluster[1]),
          .band = int(getBand())};
}

LogicalResult ScheduleAttr::verify(EmitError emitError, StringRef instruction,
                                   ArrayRef<int64_t> tile,
                                   ArrayRef<int64_t> waves, int64_t stages,
                                   int64_t splitK, ArrayRef<int64_t> cluster,
                                   int64_t band) {
  if (!lookupInstruction(instruction))
    return emitError() << "unknown instruction '" << instruction << "'";
  if (tile.size() != 3 || waves.size() != 2 ||
      (!cluster.empty() && cluster.size() != 2))
    return emitError() << "expected tile = [m, n, k], waves = [m, n] and "
                          "cluster = [m, n]";
  int64_t others[] = {stages, splitK, band};
  for (int64_t number :
       llvm::concat<const int64_t>(tile, waves, cluster, ArrayRef(others)))
    if (number < 1 || number > 512)
      return emitError() << "expected numbers from 1 to 512, but got "
                         << number;
  return success();
}

LayoutAttr LayoutAttr::get(MLIRContext *context, const Layout &layout) {
  return get(context, layout.element, layout.thread);
}

Layout LayoutAttr::getValue() const {
  return {getElement().vec(), getThread().vec()};
}

/// The longest side of a tile.
static constexpr int kMaxSide = 1 << 12;

LogicalResult LayoutAttr::verify(EmitError emitError, ArrayRef<Coord> element,
                                 ArrayRef<Coord> thread) {
  if (element.size() > 18 || thread.size() > 10)
    return emitError() << "expected at most 18 element and 10 thread steps";
  Layout seen;
  for (auto [index, step] :
       llvm::enumerate(llvm::concat<const Coord>(element, thread))) {
    if (unsigned(step.row) >= kMaxSide || unsigned(step.col) >= kMaxSide)
      return emitError() << "expected steps from 0 to " << kMaxSide - 1;
    if (step == Coord{} && index >= element.size())
      continue;
    if (seen.find(step) >= 0)
      return emitError() << "step (" << step.row << ", " << step.col
                         << ") leads to places that earlier steps reach";
    if (!thread.empty() && llvm::popcount(unsigned(step.row)) +
                                   llvm::popcount(unsigned(step.col)) !=
                               1)
      return emitError() << "only layouts without threads may swizzle";
    seen.element.push_back(step);
  }
  Coord atom = seen.getAtomShape();
  if (atom.row * atom.col != seen.getNumElements())
    return emitError() << "the steps leave holes in the " << atom.row << "x"
                       << atom.col << " atom";
  return success();
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

namespace {
/// `<2x3xf16, #layout>`
struct LaidOutSyntax {
  SmallVector<int64_t> shape;
  Type element;
  LayoutAttr layout;

  ParseResult parse(AsmParser &parser, size_t rank) {
    SMLoc loc = parser.getCurrentLocation();
    if (parser.parseLess() ||
        parser.parseDimensionList(shape, /*allowDynamic=*/false) ||
        parser.parseType(element) || parser.parseComma() ||
        parser.parseAttribute(layout) || parser.parseGreater())
      return failure();
    if (shape.size() != rank || *llvm::max_element(shape) > kMaxSide)
      return parser.emitError(loc)
             << "expected " << rank << " sizes of at most " << kMaxSide;
    return success();
  }

  void print(AsmPrinter &printer) const {
    printer << '<';
    printer.printDimensionList(shape);
    printer << 'x' << element << ", " << layout << '>';
  }
};
} // namespace

static LogicalResult verifyLaidOut(EmitError emitError, Coord shape,
                                   Type element, LayoutAttr layout) {
  if (!element.isSignlessInteger(8) && !element.isSignlessInteger(32) &&
      !isa<Float16Type, BFloat16Type, Float32Type, Float8E4M3FNType,
           Float8E5M2Type, Float8E4M3FNUZType, Float8E5M2FNUZType>(element))
    return emitError() << "unsupported element type " << element;
  Coord atom = layout.getValue().getAtomShape();
  if (shape.row < 1 || shape.col < 1 || shape.row % atom.row ||
      shape.col % atom.col)
    return emitError() << "expected a whole number of " << atom.row << "x"
                       << atom.col << " atoms";
  return success();
}

TileType TileType::get(Coord shape, Type elementType, const Layout &layout) {
  MLIRContext *context = elementType.getContext();
  return get(context, shape.row, shape.col, elementType,
             LayoutAttr::get(context, layout));
}

Type TileType::parse(AsmParser &parser) {
  LaidOutSyntax syntax;
  SMLoc loc = parser.getCurrentLocation();
  if (syntax.parse(parser, 2))
    return {};
  return parser.getChecked<TileType>(loc, parser.getContext(),
                                     int(syntax.shape[0]), int(syntax.shape[1]),
                                     syntax.element, syntax.layout);
}

void TileType::print(AsmPrinter &printer) const {
  LaidOutSyntax{{getRows(), getCols()}, getElementType(), getLayoutAttr()}
      .print(printer);
}

LogicalResult TileType::verify(EmitError emitError, int rows, int cols,
                               Type element, LayoutAttr layout) {
  if (layout.getThread().size() < 5)
    return emitError() << "expected a layout over at least 32 threads";
  return verifyLaidOut(emitError, {rows, cols}, element, layout);
}

SharedType SharedType::get(int slots, Coord shape, Type elementType,
                           const Layout &layout) {
  MLIRContext *context = elementType.getContext();
  return get(context, slots, shape.row, shape.col, elementType,
             LayoutAttr::get(context, layout));
}

Type SharedType::parse(AsmParser &parser) {
  LaidOutSyntax syntax;
  SMLoc loc = parser.getCurrentLocation();
  if (syntax.parse(parser, 3))
    return {};
  return parser.getChecked<SharedType>(
      loc, parser.getContext(), int(syntax.shape[0]), int(syntax.shape[1]),
      int(syntax.shape[2]), syntax.element, syntax.layout);
}

void SharedType::print(AsmPrinter &printer) const {
  LaidOutSyntax{
      {getSlots(), getRows(), getCols()}, getElementType(), getLayoutAttr()}
      .print(printer);
}

LogicalResult SharedType::verify(EmitError emitError, int slots, int rows,
                                 int cols, Type element, LayoutAttr layout) {
  if (!layout.getThread().empty() || layout.getElement().empty())
    return emitError() << "expected a layout with elements and no threads";
  if (slots < 1 || int64_t(slots) * rows * cols > 1 << 20)
    return emitError() << "expected from 1 to 2^20 elements";
  return verifyLaidOut(emitError, {rows, cols}, element, layout);
}
