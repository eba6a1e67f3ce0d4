//===- LaunchTranslation.cpp - From a host function to its description ----===//

#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/Target/Limits.h"
#include "sparselt/Target/Translate.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

#include <map>

using namespace mlir;
using namespace sparselt;

namespace {

using Kind = Formula::Kind;

struct MemRefSlots {
  Slot address, offset;
  SmallVector<Slot> sizes, strides;
};

/// Runs the function on slots instead of numbers.
class Translator {
public:
  LogicalResult translate(func::FuncOp function);

  LaunchDescription description;

private:
  Slot add(Kind kind, int64_t lhs = 0, int64_t rhs = 0);
  Slot constant(int64_t number) { return add(Kind::Constant, number); }
  Slot get(OpFoldResult value);
  SmallVector<Slot> get(ArrayRef<OpFoldResult> values) {
    return llvm::map_to_vector(values,
                               [&](OpFoldResult value) { return get(value); });
  }
  /// The strides of a plain layout, followed by the number of all elements.
  SmallVector<Slot> getPlainStrides(ArrayRef<Slot> sizes);

  LogicalResult takeArguments(func::FuncOp function);
  LogicalResult visit(Operation *op);
  void takeWorkspace(WorkspaceOp op);
  TensorMapArgument describe(HopperTensorMapOp op);
  LogicalResult addLaunch(gpu::LaunchFuncOp op);

  DenseMap<Value, Slot> scalars;
  DenseMap<Value, MemRefSlots> memrefs;
  std::map<std::tuple<Kind, int64_t, int64_t>, Slot> known;
};

} // namespace

Slot Translator::add(Kind kind, int64_t lhs, int64_t rhs) {
  auto [entry, isNew] =
      known.try_emplace({kind, lhs, rhs}, description.getNumSlots());
  if (isNew)
    description.formulas.push_back({kind, lhs, rhs});
  return entry->second;
}

Slot Translator::get(OpFoldResult value) {
  if (auto number = dyn_cast<Attribute>(value))
    return constant(cast<IntegerAttr>(number).getInt());
  return scalars.at(cast<Value>(value));
}

SmallVector<Slot> Translator::getPlainStrides(ArrayRef<Slot> sizes) {
  SmallVector<Slot> strides(sizes.size());
  Slot count = constant(1);
  for (size_t dimension : llvm::reverse(llvm::seq(sizes.size()))) {
    strides[dimension] = count;
    count = add(Kind::Mul, count, sizes[dimension]);
  }
  strides.push_back(count);
  return strides;
}

/// A memref's offset, sizes and strides, as far as its type spells them out.
static SmallVector<int64_t> getSpelledNumbers(MemRefType type) {
  auto layout = dyn_cast<StridedLayoutAttr>(type.getLayout());
  SmallVector<int64_t> numbers{layout ? layout.getOffset() : 0};
  llvm::append_range(numbers, type.getShape());
  if (layout)
    llvm::append_range(numbers, layout.getStrides());
  return numbers;
}

LogicalResult Translator::takeArguments(func::FuncOp function) {
  for (BlockArgument argument : function.getArguments()) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (type ? !type.getLayout().isIdentity() &&
                   !isa<StridedLayoutAttr>(type.getLayout())
             : !argument.getType().isIntOrIndexOrFloat())
      return emitError(argument.getLoc())
             << "expected a scalar or a strided memref, but got "
             << argument.getType();
    description.numInputs +=
        1 +
        (type ? llvm::count(getSpelledNumbers(type), ShapedType::kDynamic) : 0);
  }

  Slot next = 0;
  for (BlockArgument argument : function.getArguments()) {
    Slot first = next++;
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type) {
      scalars[argument] = first;
      continue;
    }
    auto numbers =
        llvm::map_to_vector(getSpelledNumbers(type), [&](int64_t number) {
          return ShapedType::isDynamic(number) ? next++ : constant(number);
        });
    ArrayRef<Slot> sizes = ArrayRef(numbers).slice(1, type.getRank());
    auto strides = llvm::to_vector(llvm::drop_begin(numbers, 1 + sizes.size()));
    if (strides.empty())
      strides = getPlainStrides(sizes);
    strides.truncate(type.getRank());
    memrefs[argument] = {first, numbers[0], llvm::to_vector(sizes), strides};
  }
  return success();
}

void Translator::takeWorkspace(WorkspaceOp op) {
  Builder builder(op);
  SmallVector<Slot> sizes =
      get(getMixedValues(op.getType().getShape(), op.getSizes(), builder));
  SmallVector<Slot> strides = getPlainStrides(sizes);
  Slot elementBytes = constant(getByteWidth(op.getType().getElementType()));
  Slot bytes = add(Kind::Mul, strides.pop_back_val(), elementBytes);
  description.workspaceBytes =
      add(Kind::Max, description.workspaceBytes, bytes);
  memrefs[op] = {add(Kind::Workspace), constant(0), sizes, strides};
}

TensorMapArgument Translator::describe(HopperTensorMapOp op) {
  MemRefType type = op.getView().getType();
  MemRefSlots view = memrefs.at(op.getView());
  int fast = *getContiguousAxis(type),
      bytes = type.getElementTypeBitWidth() / 8;
  auto toBytes = [&](Slot elements) {
    return add(Kind::Mul, elements, constant(bytes));
  };
  int lineBytes = op.getBox()[fast] * bytes;

  // A matrix of one line may have any stride, but the map needs a legal one.
  Slot pitch = type.getDimSize(2 - fast) == 1 ? constant(16)
                                              : toBytes(view.strides[2 - fast]);
  TensorMapArgument map{
      .elementBytes = bytes,
      .swizzleBytes = lineBytes > 16 ? lineBytes : 0,
      .promotionBytes = 128,
      .address = add(Kind::Add, view.address, toBytes(view.offset)),
      .sizes = {view.sizes[1 + fast], view.sizes[2 - fast]},
      .strides = {pitch},
      .box = {constant(op.getBox()[fast]), constant(op.getBox()[1 - fast])}};
  if (op.getLast()) {
    Slot boxes = add(Kind::CeilDiv, map.sizes[1], map.box[1]);
    Slot before =
        add(Kind::Mul, add(Kind::Add, boxes, constant(-1)), map.box[1]);
    map.box[1] =
        add(Kind::Add, map.sizes[1], add(Kind::Mul, before, constant(-1)));
  }
  if (int run = op.getInterleave()) {
    Slot half = add(Kind::CeilDiv, map.sizes[1], constant(2));
    map.sizes = {map.sizes[0], constant(run), constant(2),
                 add(Kind::CeilDiv, half, constant(run))};
    map.strides = {pitch, add(Kind::Mul, pitch, half),
                   add(Kind::Mul, pitch, constant(run))};
    map.box = {map.box[0], constant(run), constant(2),
               constant(op.getBox()[0] / (2 * run))};
  }
  if (!isBroadcast(type, 0)) {
    map.sizes.push_back(view.sizes[0]);
    map.strides.push_back(toBytes(view.strides[0]));
    map.box.push_back(constant(1));
  }
  return map;
}

static LogicalResult checkLimit(Location loc, size_t count, size_t limit,
                                StringRef what) {
  if (count <= limit)
    return success();
  return emitError(loc) << "needs " << count << " " << what
                        << ", but the limit is " << limit
                        << "; use fewer operands";
}

LogicalResult Translator::addLaunch(gpu::LaunchFuncOp op) {
  auto getSize = [](Value size, int64_t otherwise) {
    return size ? getConstantIntValue(size) : otherwise;
  };
  auto threads = getSize(op.getBlockSizeX(), 1);
  auto cluster = getSize(op.getClusterSizeX(), 1);
  auto shared = getSize(op.getDynamicSharedMemorySize(), 0);
  if (!threads || !cluster || !shared || getSize(op.getBlockSizeY(), 1) != 1 ||
      getSize(op.getBlockSizeZ(), 1) != 1)
    return op.emitOpError("must have constant workgroups, all along x");

  Launch launch{.kernel = op.getKernelName().str(),
                .grid = {get(op.getGridSizeX()), get(op.getGridSizeY()),
                         get(op.getGridSizeZ())},
                .threads = int(*threads),
                .cluster = int(*cluster),
                .sharedBytes = int(*shared),
                .persistent = op->hasAttr(SparseLtDialect::kPersistentAttrName),
                .overlapsPrevious =
                    op->hasAttr(SparseLtDialect::kOverlapsAttrName)};
  for (Value operand : op.getKernelOperands()) {
    Type type = operand.getType();
    if (auto map = operand.getDefiningOp<HopperTensorMapOp>()) {
      launch.arguments.emplace_back(describe(map));
    } else if (isa<MemRefType>(type)) {
      // MLIR's calling convention passes the address twice.
      const MemRefSlots &view = memrefs.at(operand);
      SmallVector<Slot> head{view.address, view.address, view.offset};
      for (Slot slot : llvm::concat<const Slot>(head, view.sizes, view.strides))
        launch.arguments.emplace_back(ScalarArgument{8, slot});
    } else {
      int bytes = type.isIndex()
                      ? 8
                      : llvm::divideCeil(type.getIntOrFloatBitWidth(), 8);
      launch.arguments.emplace_back(ScalarArgument{bytes, get(operand)});
    }
  }
  size_t maps = llvm::count_if(launch.arguments, [](const auto &argument) {
    return std::holds_alternative<TensorMapArgument>(argument);
  });
  if (failed(checkLimit(op.getLoc(), launch.arguments.size(), kMaxArguments,
                        "kernel arguments")) ||
      failed(checkLimit(op.getLoc(), maps, kMaxTensorMaps, "tensor maps")))
    return failure();
  description.launches.push_back(std::move(launch));
  return success();
}

LogicalResult Translator::visit(Operation *op) {
  auto unsupported = [&]() -> LogicalResult {
    return op->emitOpError("cannot be part of a launch description");
  };
  auto combine = [&](Kind kind) {
    if (!op->getResult(0).getType().isIndex())
      return unsupported();
    Slot lhs = get(op->getOperand(0)), rhs = get(op->getOperand(1));
    scalars[op->getResult(0)] = add(kind, lhs, rhs);
    return success();
  };
  return llvm::TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](arith::AddIOp) { return combine(Kind::Add); })
      .Case([&](arith::MulIOp) { return combine(Kind::Mul); })
      .Case([&](arith::CeilDivUIOp) { return combine(Kind::CeilDiv); })
      .Case([&](arith::MinUIOp) { return combine(Kind::Min); })
      .Case([&](arith::MaxUIOp) { return combine(Kind::Max); })
      .Case([&](arith::ConstantOp number) {
        APInt bits;
        if (auto integer = dyn_cast<IntegerAttr>(number.getValue()))
          bits = integer.getValue();
        else if (auto real = dyn_cast<FloatAttr>(number.getValue()))
          bits = real.getValue().bitcastToAPInt();
        else
          return unsupported();
        scalars[number] = constant(bits.zextOrTrunc(64).getZExtValue());
        return success();
      })
      .Case([&](memref::DimOp dim) {
        ArrayRef<Slot> sizes = memrefs.at(dim.getSource()).sizes;
        uint64_t index = dim.getConstantIndex().value_or(-1);
        if (index >= sizes.size())
          return unsupported();
        scalars[dim] = sizes[index];
        return success();
      })
      .Case([&](memref::ExtractStridedMetadataOp metadata) {
        MemRefSlots source = memrefs.at(metadata.getSource());
        memrefs[metadata.getBaseBuffer()] = {source.address, constant(0)};
        scalars[metadata.getOffset()] = source.offset;
        for (size_t i = 0; i < source.sizes.size(); ++i) {
          scalars[metadata.getSizes()[i]] = source.sizes[i];
          scalars[metadata.getStrides()[i]] = source.strides[i];
        }
        return success();
      })
      .Case([&](memref::ReinterpretCastOp view) {
        memrefs[view] = {memrefs.at(view.getSource()).address,
                         get(view.getMixedOffsets()[0]),
                         get(view.getMixedSizes()),
                         get(view.getMixedStrides())};
        return success();
      })
      .Case<memref::MemorySpaceCastOp, memref::CastOp>([&](auto cast) {
        memrefs[cast] = MemRefSlots(memrefs.at(cast.getSource()));
        return isa<MemRefType>(cast.getType()) ? success() : unsupported();
      })
      .Case([&](WorkspaceOp workspace) {
        takeWorkspace(workspace);
        return success();
      })
      .Case([&](gpu::LaunchFuncOp launch) {
        return launch.getAsyncToken() ? unsupported() : addLaunch(launch);
      })
      .Case<HopperTensorMapOp, func::ReturnOp>([](auto) { return success(); })
      .Default([&](Operation *) { return unsupported(); });
}

LogicalResult Translator::translate(func::FuncOp function) {
  if (function.getNumResults() != 0 || !function.getBody().hasOneBlock())
    return function.emitOpError("must have one block and no results");
  if (failed(takeArguments(function)))
    return failure();
  description.workspaceBytes = constant(0);
  for (Operation &op : function.front())
    if (failed(visit(&op)))
      return failure();
  return checkLimit(function.getLoc(), description.getNumSlots(), kMaxSlots,
                    "slots in its launch description");
}

FailureOr<LaunchDescription>
sparselt::translateToLaunchDescription(func::FuncOp function) {
  const Target *target = findTarget(function);
  Translator translator;
  if (!target || failed(translator.translate(function)))
    return failure();
  translator.description.target = target->name;
  return std::move(translator.description);
}

FailureOr<LaunchDescription>
sparselt::translateToLaunchDescription(ModuleOp module) {
  auto functions = module.getOps<func::FuncOp>();
  if (!llvm::hasSingleElement(functions))
    return emitError(module.getLoc()) << "expected one func.func, but found "
                                      << llvm::range_size(functions);
  return translateToLaunchDescription(*functions.begin());
}

FailureOr<std::string> sparselt::describeAllLaunches(ModuleOp module) {
  std::string text;
  for (auto function : module.getOps<func::FuncOp>()) {
    FailureOr<LaunchDescription> launch =
        translateToLaunchDescription(function);
    if (failed(launch))
      return failure();
    text += toString(*launch);
  }
  return text;
}
