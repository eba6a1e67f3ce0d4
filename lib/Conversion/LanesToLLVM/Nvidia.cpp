//===- Nvidia.cpp - Lower lane ops for NVIDIA chips -----------------------===//
//
// Memory accesses are inline PTX: LLVM cannot predicate one, and a branch
// around each would cut the main loop into pieces.
//
//===----------------------------------------------------------------------===//

#include "Conversion/LanesToLLVM/Patterns.h"

#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace sparselt;
using llvm::formatv;

static constexpr StringLiteral kSharedMemoryName = "sparselt_shared";

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

/// Narrow loads zero-extend into their word.
static std::string getAccessSuffix(int bytes) {
  if (bytes > 4)
    return formatv("v{0}.b32", bytes / 4);
  return formatv("u{0}", 8 * bytes);
}

/// Floats travel as their bits, since the narrow forms take integers only.
static Values getBits(Lowering &b, Value words) {
  return llvm::map_to_vector(unpack(b, b.get(words)), [&](Value word) {
    return b.createOrFold<arith::BitcastOp>(b.getI32Type(), word);
  });
}

static Value fromBits(Emitter &b, ValueRange bits, VectorType words) {
  return packVector(b, llvm::map_to_vector(bits, [&](Value word) {
                      return b.createOrFold<arith::BitcastOp>(
                          words.getElementType(), word);
                    }));
}

template <typename OpT>
static std::string addGlobal(Lowering &b, InlinePtx &ptx, OpT op) {
  return ptx.operand(
      emitGlobalPointer(b, op.getView(), {op.getBase(), op.getOffset()}));
}

static std::string addShared(Lowering &b, InlinePtx &ptx, Value address) {
  return ptx.operand(emitSharedAddress(b, b.get(address)));
}

static Value lowerLoad(Lowering &b, LaneLoadOp op) {
  Value condition = both(b, b.get(op.getMask()), b.get(op.getEnable()));
  int count = op.getType().getNumElements();
  InlinePtx ptx(b);
  std::string words = condition ? ptx.updates(Values(count, Int::i32(b, 0)))
                                : ptx.results(b.getI32Type(), count);
  std::string address = addGlobal(b, ptx, op);
  return fromBits(
      b,
      ptx.emit(formatv("{0}ld.global.{1} {2}, [{3}];", ptx.onlyIf(condition),
                       getAccessSuffix(op.getBytes()), words, address)),
      op.getType());
}

static void lowerStore(Lowering &b, LaneStoreOp op) {
  InlinePtx ptx(b);
  std::string address = addGlobal(b, ptx, op);
  std::string words = ptx.operands(getBits(b, op.getWords()));
  ptx.emit(formatv("{0}st.global.{1} [{2}], {3};",
                   ptx.onlyIf(b.get(op.getMask())),
                   getAccessSuffix(op.getBytes()), address, words));
}

static void lowerCopyAsync(Lowering &b, LaneCopyAsyncOp op) {
  InlinePtx ptx(b);
  std::string to = addShared(b, ptx, op.getAddress());
  std::string from = addGlobal(b, ptx, op);
  // A copy that reads no bytes fills its destination with zeros.
  std::string read;
  if (Value condition = both(b, b.get(op.getMask()), b.get(op.getEnable())))
    read = ", " + ptx.operand(Int(b, condition).select(op.getBytes(), 0));
  ptx.emit(formatv("cp.async.{0}.shared.global.L2::128B [{1}], [{2}], {3}{4};",
                   op.getBytes() == 16 ? "cg" : "ca", to, from, op.getBytes(),
                   read));
}

static void lowerCommit(Lowering &b, CommitCopiesOp) {
  NVVM::CpAsyncCommitGroupOp::create(b);
}

static void lowerAwait(Lowering &b, AwaitCopiesOp op) {
  NVVM::CpAsyncWaitGroupOp::create(b, op.getPending());
}

static Value lowerRead(Lowering &b, LaneReadOp op) {
  InlinePtx ptx(b);
  std::string words =
      ptx.results(b.getI32Type(), op.getType().getNumElements());
  Value address = emitSharedAddress(b, b.get(op.getAddress()));
  if (op.getRank())
    address = emitClusterAddress(b, address, b.get(op.getRank()));
  return fromBits(b,
                  ptx.emit(formatv("ld.shared{0}.{1} {2}, [{3}];",
                                   op.getRank() ? "::cluster" : "",
                                   getAccessSuffix(op.getBytes()), words,
                                   ptx.operand(address))),
                  op.getType());
}

static void lowerWrite(Lowering &b, LaneWriteOp op) {
  InlinePtx ptx(b);
  std::string address = addShared(b, ptx, op.getAddress());
  ptx.emit(formatv("st.shared.{0} [{1}], {2};", getAccessSuffix(op.getBytes()),
                   address, ptx.operands(getBits(b, op.getWords()))));
}

static Value lowerReadMatrix(Lowering &b, LaneReadMatrixOp op) {
  InlinePtx ptx(b);
  int count = op.getType().getNumElements();
  std::string words = ptx.results(b.getI32Type(), count);
  return fromBits(
      b,
      ptx.emit(formatv("ldmatrix.sync.aligned.m8n8.x{0}.shared.b16 {1}, [{2}];",
                       count, words, addShared(b, ptx, op.getAddress()))),
      op.getType());
}

static void lowerWriteMatrix(Lowering &b, LaneWriteMatrixOp op) {
  InlinePtx ptx(b);
  std::string address = addShared(b, ptx, op.getAddress());
  Values words = getBits(b, op.getWords());
  ptx.emit(formatv("stmatrix.sync.aligned.m8n8.x{0}{1}.shared.b16 [{2}], {3};",
                   words.size(), op.getTransposed() ? ".trans" : "", address,
                   ptx.operands(words)));
}

static Value lowerSharedBase(Lowering &b, LaneSharedBaseOp) {
  Value pointer = LLVM::AddressOfOp::create(
      b, LLVM::LLVMPointerType::get(b.getContext(), kSharedSpace),
      kSharedMemoryName);
  return LLVM::PtrToIntOp::create(b, b.getI32Type(), pointer);
}

static Value lowerMapAddress(Lowering &b, LaneMapAddressOp op) {
  return LLVM::PtrToIntOp::create(b, op.getType(), b.get(op.getMap()));
}

static void lowerBarrier(Lowering &b, BarrierOp op) {
  Value threads = op.getId() ? Value(Int::i32(b, *op.getThreads())) : Value();
  NVVM::BarrierOp::create(b, TypeRange(), b.get(op.getId()), threads,
                          NVVM::BarrierReductionAttr(), Value());
}

static void lowerFence(Lowering &, LaneFenceOp) {}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

static Value lowerMma(Lowering &b, LaneMmaOp op) {
  ElementType input = toElementType(op.getInput());
  Values sums = unpack(b, b.get(op.getAccumulator()));
  InlinePtx ptx(b);
  SmallVector<std::string> operands{
      ptx.results(op.getType().getElementType(), sums.size()),
      ptx.operands(getBits(b, op.getValues())),
      ptx.operands(getBits(b, op.getDense())),
      ptx.operands(sums),
      ptx.operand(b.get(op.getPositions())),
      std::to_string(op.getSet())};
  return packVector(
      b, ptx.emit(
             formatv("mma.sp::ordered_metadata.sync.aligned.m16n8k{0}.row.col."
                     "{1}.{2}.{2}.{1} {3};",
                     lookupInstruction(op.getInstruction())->k,
                     isInteger(input) ? "s32" : "f32", getPtxName(input),
                     llvm::join(operands, ", "))));
}

static Value lowerPermute(Lowering &b, LanePermuteOp op) {
  return callIntrinsic(
      b, "nvvm.prmt", b.getI32Type(),
      {b.get(op.getLow()), b.get(op.getHigh()), emitSelector(b, op, 4)});
}

static Value lowerExp2(Lowering &b, math::Exp2Op op) {
  return callIntrinsic(
      b, isApproximate(op) ? "nvvm.ex2.approx.ftz" : "nvvm.ex2.approx",
      op.getType(), b.get(op.getOperand()));
}

static Value lowerDivide(Lowering &b, arith::DivFOp op) {
  if (!isApproximate(op))
    return {};
  Value inverse =
      NVVM::RcpApproxFtzF32Op::create(b, op.getType(), b.get(op.getRhs()));
  return LLVM::FMulOp::create(b, b.get(op.getLhs()), inverse);
}

static Value lowerExtend(Lowering &b, arith::ExtFOp op) {
  std::optional<ElementType> type = getFloat8(op.getIn().getType());
  if (!type)
    return {};
  Value halves = widenFloat8Pair(b, *type, b.getInt(op.getIn()));
  return LLVM::FPExtOp::create(b, op.getType(), unpack(b, halves).front());
}

static Value lowerTruncate(Lowering &b, arith::TruncFOp op) {
  std::optional<ElementType> type = getFloat8(op.getType());
  if (!type)
    return {};
  Value in = b.get(op.getIn());
  return Int(b, callIntrinsic(b, "nvvm.ff.to." + getPtxName(*type) + "x2.rn",
                              b.getI16Type(), {in, in}))
      .to(b.getI8Type());
}

/// Rounding to the nearest i8, with NaN as zero and saturation, is six ops of
/// which two are slow. ptxas makes one quick instruction of this PTX.
static void fuseRoundingToByte(arith::FPToSIOp op) {
  Value input;
  APFloat zero(0.0f), lowest(0.0f), highest(0.0f);
  auto number = m_Op<arith::SelectOp>(
      m_Op<arith::CmpFOp>(), m_Op<math::RoundEvenOp>(matchers::m_Any(&input)),
      m_ConstantFloat(&zero));
  auto clamped = m_Op<arith::MinNumFOp>(
      m_Op<arith::MaxNumFOp>(number, m_ConstantFloat(&lowest)),
      m_ConstantFloat(&highest));
  if (!op.getType().isInteger(8) || !op.getIn().getType().isF32() ||
      !matchPattern(op.getIn(), clamped) || !zero.isZero() ||
      !lowest.isExactlyValue(-128) || !highest.isExactlyValue(127))
    return;
  auto select = op.getIn()
                    .getDefiningOp()
                    ->getOperand(0)
                    .getDefiningOp()
                    ->getOperand(0)
                    .getDefiningOp<arith::SelectOp>();
  auto test = select.getCondition().getDefiningOp<arith::CmpFOp>();
  if (test.getPredicate() != arith::CmpFPredicate::ORD ||
      test.getLhs() != select.getTrueValue() || test.getRhs() != test.getLhs())
    return;

  Emitter b(op.getLoc(), op);
  InlinePtx ptx(b);
  ptx.results(b.getI32Type(), 1);
  ptx.operand(input);
  Value word = ptx.emit("{\n.reg .s32 n;\ncvt.rni.s32.f32 n, "
                        "$1;\ncvt.pack.sat.s8.s32.b32 $0, n, n, 0;\n}",
                        /*isPure=*/true)[0];
  op.replaceAllUsesWith(Value(Int(b, word).to(op.getType())));
}

static void useHardwareTanh(math::TanhOp op) {
  if (!isApproximate(op))
    return;
  Emitter b(op.getLoc(), op);
  InlinePtx ptx(b);
  ptx.results(op.getType(), 1);
  ptx.operand(op.getOperand());
  op.replaceAllUsesWith(
      ptx.emit("tanh.approx.f32 $0, $1;", /*isPure=*/true)[0]);
  op.erase();
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

namespace {
struct Nvidia : Vendor {
  void prepare(gpu::GPUFuncOp kernel, const Target &target) const override {
    if (target.widensFloat8)
      widenFloat8Products(kernel);
    kernel.walk(fuseRoundingToByte);
    kernel.walk(useHardwareTanh);
    Emitter b(kernel.getLoc(), kernel);
    if (!SymbolTable::lookupSymbolIn(kernel->getParentOp(), kSharedMemoryName))
      LLVM::GlobalOp::create(b, LLVM::LLVMArrayType::get(b.getI8Type(), 0),
                             /*isConstant=*/false, LLVM::Linkage::External,
                             kSharedMemoryName, Attribute(), /*alignment=*/1024,
                             kSharedSpace);
  }

  void finish(LLVM::LLVMFuncOp kernel, int) const override {
    Builder b(kernel);
    if (Attribute occupancy =
            kernel->getAttr(SparseLtDialect::kOccupancyAttrName))
      kernel->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(), occupancy);

    // Views are in global memory, so a generic pointer is a tensor map.
    for (BlockArgument argument : kernel.getArguments()) {
      if (argument.getType() != LLVM::LLVMPointerType::get(b.getContext()))
        continue;
      NamedAttrList attributes;
      attributes.set(
          LLVM::LLVMDialect::getByValAttrName(),
          TypeAttr::get(LLVM::LLVMArrayType::get(b.getI8Type(), 128)));
      attributes.set(LLVM::LLVMDialect::getAlignAttrName(),
                     b.getI64IntegerAttr(64));
      attributes.set(NVVM::NVVMDialect::getGridConstantAttrName(),
                     b.getUnitAttr());
      kernel.setArgAttrs(argument.getArgNumber(),
                         attributes.getDictionary(b.getContext()));
    }
  }

  void addPatterns(const LLVMTypeConverter &converter,
                   RewritePatternSet &patterns,
                   const Target &target) const override {
    populateGpuToNVVMConversionPatterns(converter, patterns);
    Lowerings(patterns, converter, target)
        .add(lowerLoad, lowerStore, lowerMaximize, lowerCopyAsync, lowerCommit,
             lowerAwait, lowerRead, lowerWrite, lowerReadMatrix,
             lowerWriteMatrix, lowerSharedBase, lowerMapAddress, lowerBarrier,
             lowerFence, lowerMma, lowerPermute, lowerExp2, lowerDivide,
             lowerExtend, lowerTruncate);
  }
};
} // namespace

const Vendor &sparselt::getNvidia() {
  static const Nvidia nvidia;
  return nvidia;
}
