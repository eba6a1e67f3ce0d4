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
  /// Puts values and positions in the place of `argument`, and returns the
  /// tensor that they stand for.
  Value splitInFunction(func::FuncOp function, BlockArgument argument);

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

static Weight findPassedWeight(Operation *call, unsigned number) {
  Value tensor = call->getOperand(number);
  return Weight::find({tensor, getAxes(getStructuredOrder(tensor.getType()),
                                       tensor.getContext())},
                      MatmulOp::K);
}

void Splitter::request(const Weight &weight) {
  auto argument = dyn_cast<BlockArgument>(weight.source.value);
  if (!argument || getStructuredOrder(argument.getType()).empty())
    return;
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  if (!function || !argument.getOwner()->isEntryBlock())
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

Value Splitter::splitInFunction(func::FuncOp function, BlockArgument argument) {
  auto type = cast<RankedTensorType>(argument.getType());
  SmallVector<unsigned> order = getStructuredOrder(type);
  unsigned number = argument.getArgNumber();
  auto b = Emitter::atBlockBegin(argument.getLoc(), argument.getOwner());
  auto addPart = [&](Type element, int columns) -> Value {
    auto shape = llvm::map_to_vector(
        order, [&](unsigned dimension) { return type.getDimSize(dimension); });
    if (ShapedType::isStatic(shape.back()))
      shape.back() /= columns;
    unsigned place = argument.getArgNumber();
    (void)function.insertArgument(
        place, RankedTensorType::get(shape, element),
        getPartAttrs(function.getArgAttrDict(place), order, columns),
        argument.getLoc());
    return function.getArgument(place);
  };
  Value values = addPart(type.getElementType(), 2);
  Value positions = addPart(b.getI8Type(), kColumnsPerByte);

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
  (void)function.eraseArgument(number + 2);
  return encoded;
}

void Splitter::run() {
  // Calls come second, when what they pass on has been split itself.
  llvm::MapVector<Operation *, SmallVector<unsigned>> numbers;
  for (Value argument : requested)
    numbers[argument.getParentBlock()->getParentOp()].push_back(
        cast<BlockArgument>(argument).getArgNumber());
  SetVector<Operation *> leftovers;
  for (auto &[op, list] : numbers) {
    auto function = cast<func::FuncOp>(op);
    llvm::sort(list, std::greater());
    for (unsigned number : list)
      leftovers.insert(splitInFunction(function, function.getArgument(number))
                           .getDefiningOp());
  }
  for (auto &[function, list] : numbers)
    for (Operation *call : users.getUsers(function))
      for (unsigned number : list) {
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

void sparselt::splitEncodedArguments(ModuleOp module) {
  Splitter splitter(module);
  Weights weights;
  module.walk([&](linalg::LinalgOp op) {
    if (!isContraction(op) || llvm::none_of(op->getOperands(), [](Value value) {
          auto type = dyn_cast<RankedTensorType>(value.getType());
          return type &&
                 Weight::find({value, AffineMap::getMultiDimIdentityMap(
                                          type.getRank(), type.getContext())},
                              0)
                     .isEncoded;
        }))
      return;
    if (auto contraction =
            llvm::expectedToOptional(Contraction::match(op, weights)))
      splitter.request(contraction->weight);
  });
  splitter.run();
}
