//===- EncodedArguments.cpp - Pass 2:4 tensors as values and positions ----===//
//
// The function rebuilds the tensor with `sparselt.decompress`. Raising looks
// through that, so it only stays for uses other than contractions.
//
//===----------------------------------------------------------------------===//

#include "FrontEnd/Contraction.h"
#include "sparselt/FrontEnd/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

using namespace mlir;
using namespace sparselt;

namespace {
class Splitter {
public:
  explicit Splitter(ModuleOp module) : users(tables, module) {}

  /// Notes that `weight` is needed packed.
  void request(const Weight &weight);
  void run();

private:
  SymbolTableCollection tables;
  SymbolUserMap users;
  Weights weights;
  SetVector<Value> requested;
};
} // namespace

/// From the axes of a matmul to the dimensions of a tensor, of which `order`
/// lists those for [b,] m and k.
static AffineMap getAxes(ArrayRef<unsigned> order, MLIRContext *context) {
  constexpr unsigned kAxes[] = {MatmulOp::B, MatmulOp::M, MatmulOp::K};
  SmallVector<unsigned> axes(order.size());
  for (auto [dimension, axis] :
       llvm::zip_equal(order, ArrayRef(kAxes).take_back(order.size())))
    axes[dimension] = axis;
  return AffineMap::getMultiDimMapWithTargets(4, axes, context);
}

static Weight getEncodedWeight(Value tensor) {
  SmallVector<unsigned> order = getStructuredOrder(tensor.getType());
  return {.source = {tensor, getAxes(order, tensor.getContext())},
          .isEncoded = true,
          .isPromised = true};
}

static Weight findPassedWeight(Operation *call, unsigned number) {
  Weight passed = getEncodedWeight(call->getOperand(number));
  Weight origin = Weight::find(passed.source, MatmulOp::K);
  // The callee wants every element, so a broadcast has to take place.
  bool isWhole =
      origin.source.map.isProjectedPermutation() &&
      origin.source.map.getNumResults() == passed.source.map.getNumResults();
  return isWhole ? origin : passed;
}

void Splitter::request(const Weight &weight) {
  auto argument = dyn_cast<BlockArgument>(weight.source.value);
  if (!argument || getStructuredOrder(argument.getType()).empty())
    return;
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  if (!function || !argument.getOwner()->isEntryBlock() ||
      llvm::errorToBool(weights.check(getEncodedWeight(argument))))
    return;
  SmallVector<Weight> passed;
  for (Operation *user : users.getUsers(function)) {
    auto call = dyn_cast<func::CallOp>(user);
    if (!call || call.getCallee() != function.getName())
      return;
    passed.push_back(findPassedWeight(call, argument.getArgNumber()));
    if (llvm::errorToBool(weights.check(passed.back())))
      return;
  }
  if (requested.insert(argument))
    for (const Weight &outer : passed)
      request(outer);
}

/// The attributes of an argument for a part of it that has `columns` of its
/// columns in each element.
static DictionaryAttr getPartAttrs(DictionaryAttr attrs,
                                   ArrayRef<unsigned> order, int columns) {
  NamedAttrList part(attrs);
  auto facts =
      dyn_cast_if_present<FactsAttr>(part.get(SparseLtDialect::kFactsAttrName));
  if (!facts || facts.getMultiples().empty())
    return attrs;
  auto multiples = llvm::map_to_vector(order, [&](unsigned dimension) {
    return facts.getMultiples()[dimension];
  });
  multiples.back() /= std::gcd(multiples.back(), columns);
  part.set(SparseLtDialect::kFactsAttrName,
           FactsAttr::get(facts.getContext(), facts.getAlign(), multiples,
                          facts.getMaxStride()));
  return part.getDictionary(facts.getContext());
}

/// Replaces the uses of `argument`, and returns the op that now stands for it.
static Operation *rebuild(BlockArgument argument, Value values,
                          Value positions) {
  auto type = cast<RankedTensorType>(argument.getType());
  SmallVector<unsigned> order = getStructuredOrder(type);
  auto b = Emitter::atBlockBegin(argument.getLoc(), argument.getOwner());
  Value empty = emitEmptyLike(b, values, type.getElementType(), 2, 1);
  Value dense =
      DecompressOp::create(b, empty.getType(), values, positions, empty)
          .getResult(0);
  SmallVector<unsigned> inverse(order.size());
  for (auto [level, dimension] : llvm::enumerate(order))
    inverse[dimension] = level;
  dense = emitTranspose(b, dense, inverse);
  Value encoded = sparse_tensor::ConvertOp::create(b, type, dense);
  // A size needs no elements.
  Value sizes = dense.getDefiningOp()->getOperands().back();
  argument.replaceUsesWithIf(
      sizes, [](OpOperand &use) { return isa<tensor::DimOp>(use.getOwner()); });
  argument.replaceAllUsesWith(encoded);
  return encoded.getDefiningOp();
}

/// Splits the arguments with these `numbers`, which are sorted. The function's
/// type changes only once, since each change takes time for all arguments.
static void splitArguments(func::FuncOp function, ArrayRef<unsigned> numbers,
                           SetVector<Operation *> &rebuilt) {
  Block &entry = function.front();
  unsigned count = entry.getNumArguments();
  SmallVector<DictionaryAttr> attrs;
  for (unsigned number : llvm::seq(count)) {
    BlockArgument argument = entry.getArgument(number);
    auto add = [&](Type type, DictionaryAttr dictionary) -> Value {
      attrs.push_back(dictionary);
      return entry.addArgument(type, argument.getLoc());
    };
    if (!llvm::binary_search(numbers, number)) {
      argument.replaceAllUsesWith(
          add(argument.getType(), function.getArgAttrDict(number)));
      continue;
    }
    auto type = cast<ShapedType>(argument.getType());
    SmallVector<unsigned> order = getStructuredOrder(type);
    auto addPart = [&](Type element, int columns) {
      auto shape = llvm::map_to_vector(order, [&](unsigned dimension) {
        return type.getDimSize(dimension);
      });
      if (ShapedType::isStatic(shape.back()))
        shape.back() /= columns;
      return add(RankedTensorType::get(shape, element),
                 getPartAttrs(function.getArgAttrDict(number), order, columns));
    };
    Value values = addPart(type.getElementType(), 2);
    Value positions =
        addPart(IntegerType::get(type.getContext(), 8), kColumnsPerByte);
    rebuilt.insert(rebuild(argument, values, positions));
  }
  entry.eraseArguments(0, count);
  function.setType(function.getFunctionType().clone(entry.getArgumentTypes(),
                                                    function.getResultTypes()));
  function.setAllArgAttrs(attrs);
}

void Splitter::run() {
  // Calls come second, when what they pass on has been split itself.
  llvm::MapVector<Operation *, SmallVector<unsigned>> numbers;
  for (Value argument : requested)
    numbers[argument.getParentBlock()->getParentOp()].push_back(
        cast<BlockArgument>(argument).getArgNumber());
  SetVector<Operation *> leftovers;
  for (auto &[function, list] : numbers) {
    llvm::sort(list);
    splitArguments(cast<func::FuncOp>(function), list, leftovers);
  }
  for (auto &[function, list] : numbers)
    for (Operation *call : users.getUsers(function))
      for (unsigned number : llvm::reverse(list)) {
        Emitter b(call->getLoc(), call);
        Weight weight = findPassedWeight(call, number);
        if (Operation *producer = call->getOperand(number).getDefiningOp())
          leftovers.insert(producer);
        SmallVector<unsigned> levels = llvm::to_vector(llvm::seq<unsigned>(
            cast<ShapedType>(call->getOperand(number).getType()).getRank()));
        Weights::Packed packed =
            weights.emit(b, weight, getAxes(levels, b.getContext()));
        call->setOperands(number, 1, {packed.values, packed.positions});
        cast<func::CallOp>(call).removeArgAttrsAttr();
      }
  if (leftovers.empty())
    return;
  IRRewriter rewriter(leftovers.front()->getContext());
  leftovers.remove_if([](Operation *op) { return !isOpTriviallyDead(op); });
  eraseWithProducers(rewriter, leftovers.getArrayRef());
}

static bool isEncoded(OpOperand *factor) {
  auto op = cast<linalg::LinalgOp>(factor->getOwner());
  return Weight::find({factor->get(), op.getMatchingIndexingMap(factor)},
                      /*k=*/0)
      .isEncoded;
}

void sparselt::splitEncodedArguments(ModuleOp module) {
  Splitter splitter(module);
  Weights weights;
  module.walk([&](linalg::LinalgOp op) {
    // Matching would pack constants, which is not yet wanted.
    if (!isContraction(op) ||
        llvm::none_of(op.getDpsInputOperands(), isEncoded))
      return;
    if (auto contraction =
            llvm::expectedToOptional(Contraction::match(op, weights)))
      splitter.request(contraction->weight);
  });
  splitter.run();
}
