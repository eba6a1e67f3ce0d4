//===- Raise.cpp - From products with CSR or BSR tensors to spmms ---------===//

#include "FrontEnd/Rows/Rows.h"
#include "FrontEnd/Weights.h"
#include "Support/Numbers.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace sparselt;
using linalg::LinalgOp;
using sparse_tensor::getSparseTensorEncoding;

static bool isCompressed(Value factor) {
  auto encoding = getSparseTensorEncoding(factor.getType());
  return encoding &&
         llvm::none_of(encoding.getLvlTypes(), sparse_tensor::isNOutOfMLT) &&
         llvm::any_of(encoding.getLvlTypes(), [](auto level) {
           return isCompressedLT(level) || isLooseCompressedLT(level);
         });
}

bool sparselt::isCompressedProduct(Operation *op) {
  auto product = dyn_cast<LinalgOp>(op);
  return product && product.hasPureTensorSemantics() &&
         product.getNumDpsInputs() == 2 && product.getNumDpsInits() == 1 &&
         product.getNumReductionLoops() &&
         mayHaveSSADominance(*op->getParentRegion()) &&
         llvm::any_of(product.getDpsInputs(), isCompressed);
}

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

namespace {
struct Blocks {
  int64_t size = 1;
  bool areColumnMajor = false;
};

struct Product {
  LinalgOp op;
  /// Which operand is sparse.
  unsigned side;
  Blocks blocks;
  /// For n x k and n x m, {1, 0}; otherwise empty.
  SmallVector<unsigned> denseOrder, resultOrder;

  Value getSparse() const { return op->getOperand(side); }
  Value getDense() const { return op->getOperand(1 - side); }
};
} // namespace

/// The blocks of a matrix that is encoded as CSR or BSR.
static std::optional<Blocks> matchEncoding(Type type) {
  auto encoding = getSparseTensorEncoding(type);
  if (encoding.getDimRank() != 2 || encoding.isSlice() ||
      encoding.getExplicitVal())
    return std::nullopt;
  for (auto [level, kind] : llvm::enumerate(encoding.getLvlTypes()))
    if (!(level == 1 ? isCompressedLT(kind) : isDenseLT(kind)))
      return std::nullopt;
  if (encoding.isIdentity())
    return Blocks();

  ArrayRef<AffineExpr> levels = encoding.getDimToLvl().getResults();
  auto first = dyn_cast<AffineBinaryOpExpr>(levels[0]);
  auto side = first ? dyn_cast<AffineConstantExpr>(first.getRHS()) : nullptr;
  if (!side || side.getValue() < 1)
    return std::nullopt;
  AffineExpr i, j;
  bindDims(type.getContext(), i, j);
  SmallVector<AffineExpr> expected{i.floorDiv(side), j.floorDiv(side), i % side,
                                   j % side};
  for (bool areColumnMajor : {false, true}) {
    if (llvm::equal(levels, expected))
      return Blocks{side.getValue(), areColumnMajor};
    std::swap(expected[2], expected[3]);
  }
  return std::nullopt;
}

/// Whether the body is `init + lhs * rhs`.
static bool isMultiplyAdd(Block &body) {
  Operation *sum = body.back().getOperand(0).getDefiningOp();
  if (body.getOperations().size() != 3 || body.getNumArguments() != 3 ||
      !isa_and_present<arith::AddFOp, complex::AddOp>(sum))
    return false;
  Operation &product = body.front();
  auto takes = [](Operation &op, Value lhs, Value rhs) {
    return llvm::is_contained(op.getOperands(), lhs) &&
           llvm::is_contained(op.getOperands(), rhs);
  };
  return isa<arith::MulFOp, complex::MulOp>(product) &&
         takes(product, body.getArgument(0), body.getArgument(1)) &&
         takes(*sum, product.getResult(0), body.getArgument(2));
}

/// Finds the orders of the dense factor and of the result.
static bool matchAxes(Product &product) {
  SmallVector<AffineMap> maps = product.op.getIndexingMapsArray();
  AffineMap sparse = maps[product.side], dense = maps[1 - product.side],
            result = maps[2];
  unsigned rank = result.getNumResults();
  if (!llvm::all_of(maps,
                    [](AffineMap m) { return m.isProjectedPermutation(); }) ||
      rank > 2 || dense.getNumResults() != rank ||
      product.op.getNumLoops() != rank + 1)
    return false;
  AffineExpr m = sparse.getResult(0), k = sparse.getResult(1);
  std::optional<unsigned> rows = result.getResultPosition(m);
  std::optional<unsigned> depth = dense.getResultPosition(k);
  if (!rows || !depth || result.getResultPosition(k) ||
      dense.getResultPosition(m))
    return false;
  if (*rows)
    product.resultOrder = {1, 0};
  if (*depth)
    product.denseOrder = {1, 0};
  return true;
}

static llvm::Expected<Product> matchProduct(LinalgOp op) {
  Product product{op, !isCompressed(op->getOperand(0))};
  auto type = cast<RankedTensorType>(product.getSparse().getType());
  for (Value other : {product.getDense(), op->getOperand(2)})
    if (auto tensor = dyn_cast<RankedTensorType>(other.getType());
        !tensor || tensor.getEncoding())
      return refuse("its other factor and its result must be dense tensors");

  std::optional<Blocks> blocks = matchEncoding(type);
  if (!blocks)
    return refuse("its encoding is neither CSR, nor BSR with square blocks");
  product.blocks = *blocks;
  if (!isa<Float32Type, Float64Type>(getPartType(type.getElementType())))
    return refuse("CSR and BSR need f32, f64 or their complex forms, not {0}",
                  type.getElementType());
  auto encoding = getSparseTensorEncoding(type);
  for (unsigned width : {encoding.getPosWidth(), encoding.getCrdWidth()})
    if (width && width < 32)
      return refuse("its indices have {0} bits, but must have 32 or more",
                    width);
  if (!isMultiplyAdd(*op.getBlock()))
    return refuse("it does more than add up products of one type");
  if (!matchAxes(product))
    return refuse("it must sum along the rows of the sparse matrix, for one "
                  "vector or a matrix");
  // Another operand may know a size that the matrix leaves dynamic.
  for (OpOperand &operand : op->getOpOperands())
    for (auto [loop, size] :
         llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                         op.getShape(&operand)))
      if (op.getIndexingMapsArray()[product.side].getResultPosition(loop) &&
          ShapedType::isStatic(size) && size % blocks->size)
        return refuse("its blocks do not divide {0}", operand.get().getType());
  return product;
}

//===----------------------------------------------------------------------===//
// Storage
//===----------------------------------------------------------------------===//

/// The offsets, the columns and the values.
using Arrays = std::array<Value, 3>;

/// The operands of `sparse_tensor.assemble`, unless they have spare room.
static std::optional<Arrays> findAssembled(const Product &product) {
  auto assemble =
      product.getSparse().getDefiningOp<sparse_tensor::AssembleOp>();
  if (!assemble)
    return std::nullopt;
  Arrays arrays{assemble.getLevels()[0], assemble.getLevels()[1],
                assemble.getValues()};
  auto getSize = [](Value tensor) {
    return cast<ShapedType>(tensor.getType()).getDimSize(0);
  };
  int64_t block = product.blocks.size, offsets = getSize(arrays[0]);
  int64_t columns = getSize(arrays[1]), values = getSize(arrays[2]);
  if ((ShapedType::isStatic(offsets) &&
       offsets != getSize(product.getSparse()) / block + 1) ||
      (ShapedType::isStatic(values) &&
       (values % (block * block) || values / (block * block) != columns)))
    return std::nullopt;
  return arrays;
}

static Arrays emitBuffers(Emitter &b, Value sparse) {
  Arrays arrays{sparse_tensor::ToPositionsOp::create(b, sparse, /*level=*/1),
                sparse_tensor::ToCoordinatesOp::create(b, sparse, /*level=*/1),
                sparse_tensor::ToValuesOp::create(b, sparse)};
  for (Value &array : arrays)
    array = bufferization::ToTensorOp::create(
        b,
        RankedTensorType::get(ShapedType::kDynamic,
                              getElementTypeOrSelf(array)),
        array, /*restrict=*/true);
  return arrays;
}

/// Puts three arguments in the place of `sparse`, which is left without uses
/// once its products are raised.
static Arrays addArguments(BlockArgument sparse, int64_t block) {
  auto function = cast<func::FuncOp>(sparse.getOwner()->getParentOp());
  auto encoding = getSparseTensorEncoding(sparse.getType());
  auto getList = [](Type element, int64_t side = 1) {
    SmallVector<int64_t> shape{ShapedType::kDynamic, side, side};
    shape.truncate(side > 1 ? 3 : 1);
    return RankedTensorType::get(shape, element);
  };
  Type types[] = {getList(encoding.getPosElemType()),
                  getList(encoding.getCrdElemType()),
                  getList(getElementTypeOrSelf(sparse), block)};
  Arrays arrays;
  for (auto [array, type] : llvm::zip_equal(arrays, types)) {
    unsigned number = sparse.getArgNumber();
    (void)function.insertArgument(number, type, nullptr, sparse.getLoc());
    array = function.getArgument(number);
  }
  return arrays;
}

//===----------------------------------------------------------------------===//
// Raising
//===----------------------------------------------------------------------===//

static Value emitBlocks(Emitter &b, Value values, int64_t block) {
  auto given = cast<ShapedType>(values.getType());
  if (block == 1 || given.getRank() == 3)
    return values;
  int64_t count = given.getDimSize(0);
  auto type = RankedTensorType::get(
      {ShapedType::isStatic(count) ? count / (block * block) : count, block,
       block},
      getElementTypeOrSelf(values));
  return tensor::ExpandShapeOp::create(b, type, values,
                                       ReassociationIndices{0, 1, 2});
}

static void raise(const Product &product, const Arrays &arrays) {
  LinalgOp op = product.op;
  IRRewriter rewriter(op);
  Emitter b(op.getLoc(), rewriter);
  auto [offsets, columns, values] = arrays;
  values = emitBlocks(b, values, product.blocks.size);
  Value dense = emitTranspose(b, product.getDense(), product.denseOrder);
  Value init = emitTranspose(b, op->getOperand(2), product.resultOrder);
  bool addsInit = !startsAfresh(
      {op->getOperand(2), op.getMatchingIndexingMap(op.getDpsInitOperand(0))});
  Value destination = emitDestination(b, init);
  auto spmm = SpmmOp::create(b, init.getType(), values, columns, offsets, dense,
                             Values(addsInit, init), destination,
                             SmallVector<int32_t>(addsInit, -1), /*slice=*/1,
                             /*base=*/0, product.blocks.areColumnMajor,
                             /*schedule=*/nullptr);
  Value result = emitTranspose(b, spmm.getResult(0), product.resultOrder);

  Block *body =
      b.createBlock(&spmm.getEpilogue(), {},
                    SmallVector<Type>(1 + addsInit, spmm.getElementType()),
                    SmallVector<Location>(1 + addsInit, op.getLoc()));
  Value sum = body->getArgument(0);
  YieldOp::create(b,
                  addsInit ? numbers::add(b, sum, body->getArgument(1)) : sum);
  rewriter.replaceAllOpUsesWith(op, result);
  eraseWithProducers(rewriter, op.getOperation());
}

/// Whether `sparse` is an argument that only `products` use, of a function that
/// is only called from outside.
static bool canSplit(Value sparse, ArrayRef<Product> products,
                     ModuleOp module) {
  auto argument = dyn_cast<BlockArgument>(sparse);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return false;
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  return function && sparse.getNumUses() == products.size() &&
         SymbolTable::symbolKnownUseEmpty(function, module);
}

void sparselt::raiseCompressedProducts(ModuleOp module) {
  llvm::MapVector<Value, SmallVector<Product, 1>> byMatrix;
  module.walk([&](LinalgOp op) {
    if (!isCompressedProduct(op))
      return;
    if (llvm::Expected<Product> product = matchProduct(op))
      byMatrix[product->getSparse()].push_back(*product);
    else
      remarkNotRaised(op, product.takeError());
  });

  for (auto &[sparse, products] : byMatrix) {
    bool splits = canSplit(sparse, products, module);
    std::optional<Arrays> arrays =
        splits ? addArguments(cast<BlockArgument>(sparse),
                              products.front().blocks.size)
               : findAssembled(products.front());
    if (!arrays) {
      Emitter b(sparse.getLoc(), sparse.getContext());
      b.setInsertionPointAfterValue(sparse);
      arrays = emitBuffers(b, sparse);
    }
    for (const Product &product : products)
      raise(product, *arrays);
    if (splits)
      (void)cast<func::FuncOp>(sparse.getParentBlock()->getParentOp())
          .eraseArgument(cast<BlockArgument>(sparse).getArgNumber());
  }
}
