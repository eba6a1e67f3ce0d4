//===- Amd.cpp - Lower lane ops for AMD chips -----------------------------===//

#include "Conversion/LanesToLLVM/Patterns.h"

#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace sparselt;

//===----------------------------------------------------------------------===//
// Global memory
//
// With 32-bit offsets an access goes through a buffer descriptor, whose range
// check stands in for branches: a masked lane points past the end, and a
// disabled buffer is empty.
//===----------------------------------------------------------------------===//

static constexpr int64_t kBufferBytes = std::numeric_limits<int32_t>::max();

template <typename OpT>
static bool usesBuffer(OpT op) {
  return op.getOffset().getType().isInteger(32);
}

/// The descriptor, the lane's offset, the scalar offset and the cache policy.
/// The scalar offset stays 0: LLVM misses a hazard of wide stores that use it.
template <typename OpT>
static Values emitBufferOperands(Lowering &b, OpT op, Value enable) {
  constexpr unsigned kDescriptorSpace = 8;
  constexpr int kCdnaFlags = 0x27000, kRdnaFlags = 0x31027000;
  Int bytes = Int::i32(b, kBufferBytes);
  if (enable)
    bytes = b.getInt(enable).select(bytes, 0);
  Values fields{
      emitGlobalPointer(b, op.getView(), op.getBase()),
      Int::constant(b, /*stride=*/0, b.getI16Type()), bytes.to(b.getI64Type()),
      Int::i32(b, b.target.generation == Generation::RDNA4 ? kRdnaFlags
                                                           : kCdnaFlags)};
  Value descriptor = callIntrinsic(
      b, "amdgcn.make.buffer.rsrc",
      LLVM::LLVMPointerType::get(b.getContext(), kDescriptorSpace), fields);
  Value offset = b.get(op.getOffset()), zero = Int::i32(b, 0);
  if (op.getMask())
    offset = b.getInt(op.getMask()).select(offset, kBufferBytes + 1);
  return {descriptor, offset, zero, zero};
}

static Value lowerLoad(Lowering &b, LaneLoadOp op) {
  Type type = getAccessType(b, op.getType(), op.getBytes());
  Value loaded;
  if (usesBuffer(op))
    loaded = callIntrinsic(b, "amdgcn.raw.ptr.buffer.load", type,
                           emitBufferOperands(b, op, op.getEnable()));
  else
    loaded = LLVM::LoadOp::create(
        b, type,
        emitGlobalPointer(b, op.getView(), {op.getBase(), op.getOffset()}),
        op.getBytes());
  return toWords(b, loaded, op.getType());
}

static void lowerStore(Lowering &b, LaneStoreOp op) {
  Value data = fromWords(b, b.get(op.getWords()), op.getBytes());
  if (!usesBuffer(op)) {
    LLVM::StoreOp::create(
        b, data,
        emitGlobalPointer(b, op.getView(), {op.getBase(), op.getOffset()}),
        op.getBytes());
    return;
  }
  Values operands{data};
  operands.append(emitBufferOperands(b, op, /*enable=*/nullptr));
  callIntrinsic(b, "amdgcn.raw.ptr.buffer.store", {}, operands);
}

/// Accesses without a descriptor take their conditions as branches.
static void branchAround(LaneStoreOp op) {
  Emitter b(op.getLoc(), op);
  Value mask = op.getMask();
  op.getMaskMutable().clear();
  emitIf(b, mask, [&] { op->moveBefore(&*b.getInsertionPoint()); });
}

static void branchAround(LaneLoadOp op) {
  Emitter b(op.getLoc(), op);
  Value condition = both(b, op.getMask(), op.getEnable());
  if (!condition)
    return;
  op.getMaskMutable().clear();
  op.getEnableMutable().clear();
  auto branch =
      scf::IfOp::create(b, op.getType(), condition, /*withElseRegion=*/true);
  op.replaceAllUsesWith(branch.getResult(0));
  op->moveBefore(branch.thenBlock(), branch.thenBlock()->end());
  b.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(b, op.getWords());
  b.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(
      b, arith::ConstantOp::create(b, b.getZeroAttr(op.getType())).getResult());
}

//===----------------------------------------------------------------------===//
// Shared memory
//===----------------------------------------------------------------------===//

/// A kernel has no static LDS, so its dynamic LDS starts at address 0.
static Value emitSharedPointer(Lowering &b, Value address) {
  return LLVM::IntToPtrOp::create(
      b, LLVM::LLVMPointerType::get(b.getContext(), kSharedSpace),
      b.get(address));
}

static Value lowerRead(Lowering &b, LaneReadOp op) {
  if (op.getRank())
    return {};
  Value loaded = LLVM::LoadOp::create(
      b, getAccessType(b, op.getType(), op.getBytes()),
      emitSharedPointer(b, op.getAddress()), op.getBytes());
  return toWords(b, loaded, op.getType());
}

static void lowerWrite(Lowering &b, LaneWriteOp op) {
  Value data = fromWords(b, b.get(op.getWords()), op.getBytes());
  LLVM::StoreOp::create(b, data, emitSharedPointer(b, op.getAddress()),
                        op.getBytes());
}

static void lowerBarrier(Lowering &b, BarrierOp op) {
  // The tag limits a fence to LDS.
  auto fence = [&](LLVM::AtomicOrdering ordering) {
    LLVM::FenceOp::create(b, ordering, "workgroup")
        ->setDiscardableAttr(
            LLVM::LLVMDialect::getMmraAttrName(),
            b.getAttr<LLVM::MMRATagAttr>("amdgpu-synchronize-as", "local"));
  };
  fence(LLVM::AtomicOrdering::release);
  callIntrinsic(b, "amdgcn.s.barrier", {}, {});
  fence(LLVM::AtomicOrdering::acquire);
}

static void lowerFence(Lowering &b, LaneFenceOp) {
  callIntrinsic(b, "amdgcn.sched.barrier", {}, Value(Int::i32(b, 0)));
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

/// The mnemonics are the same for FNUZ and OCP; the chip decides.
static StringRef getFloat8Name(ElementType type) {
  return type == ElementType::E4M3 || type == ElementType::E4M3FNUZ ? "fp8"
                                                                    : "bf8";
}

static Value lowerMma(Lowering &b, LaneMmaOp op) {
  const Instruction &instruction = *lookupInstruction(op.getInstruction());
  ElementType input = toElementType(op.getInput());
  bool isSmfmac = instruction.family == InstructionFamily::Smfmac;
  std::string types(getName(input));
  if (isFloat8(input))
    types = llvm::formatv("{0}.{0}", getFloat8Name(input));
  else if (isInteger(input) && !isSmfmac)
    types = "iu8";
  std::string name = llvm::formatv(
      "amdgcn.{0}.{1}.{2}x{3}x{4}.{5}", isSmfmac ? "smfmac" : "swmmac",
      getName(getAccumulatorType(input)), instruction.m, instruction.n,
      instruction.k, types);

  // Only gfx950's intrinsics know bf16 as a type.
  auto getFactor = [&](Value words) -> Value {
    if (getBytes(input) == 1)
      return b.get(words);
    bool asBits =
        input == ElementType::BF16 && b.target.generation != Generation::CDNA4;
    int64_t count = 2 * cast<VectorType>(words.getType()).getNumElements();
    return LLVM::BitcastOp::create(
        b, VectorType::get(count, asBits ? b.getI16Type() : op.getInput()),
        b.get(words));
  };
  Value values = getFactor(op.getValues()), dense = getFactor(op.getDense());
  Value sums = b.get(op.getAccumulator());
  Int positions = b.getInt(op.getPositions());
  if (isSmfmac)
    return callIntrinsic(b, name, op.getType(),
                         {values, dense, sums, positions,
                          Int::i32(b, /*cbsz=*/0),
                          Int::i32(b, /*abid=*/op.getSet())});

  // The back end folds this shift into the instruction's index key.
  Value half = (positions >> 16 * op.getSet()).to(b.getI16Type());
  if (!isInteger(input))
    return callIntrinsic(b, name, op.getType(), {values, dense, sums, half});
  Value isSigned = Int::constant(b, 1, b.getI1Type());
  Value clamps = Int::constant(b, 0, b.getI1Type());
  return callIntrinsic(b, name, op.getType(),
                       {isSigned, values, isSigned, dense, sums, half, clamps});
}

static Value lowerPermute(Lowering &b, LanePermuteOp op) {
  return callIntrinsic(
      b, "amdgcn.perm", b.getI32Type(),
      {b.get(op.getHigh()), b.get(op.getLow()), emitSelector(b, op, 8)});
}

static Value lowerExp2(Lowering &b, math::Exp2Op op) {
  return callIntrinsic(b, isApproximate(op) ? "amdgcn.exp2" : "exp2",
                       op.getType(), b.get(op.getOperand()));
}

static Value lowerDivide(Lowering &b, arith::DivFOp op) {
  if (!isApproximate(op))
    return {};
  return LLVM::FMulOp::create(
      b, b.get(op.getLhs()),
      callIntrinsic(b, "amdgcn.rcp", op.getType(), b.get(op.getRhs())));
}

static Value lowerExtend(Lowering &b, arith::ExtFOp op) {
  std::optional<ElementType> type = getFloat8(op.getIn().getType());
  if (!type)
    return {};
  return callIntrinsic(
      b, "amdgcn.cvt.f32." + getFloat8Name(*type), op.getType(),
      {b.getInt(op.getIn()).to(b.getI32Type()), Int::i32(b, /*byte=*/0)});
}

static Value lowerTruncate(Lowering &b, arith::TruncFOp op) {
  std::optional<ElementType> type = getFloat8(op.getType());
  if (!type)
    return {};
  Value in = b.get(op.getIn());
  Value word = callIntrinsic(
      b, "amdgcn.cvt.pk." + getFloat8Name(*type) + ".f32", b.getI32Type(),
      {in, in, Int::i32(b, 0),
       Int::constant(b, /*highHalf=*/0, b.getI1Type())});
  return Int(b, word).to(b.getI8Type());
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

/// Sums that do not fit the VGPRs beside their operands belong in AGPRs. Saying
/// so where they start and end keeps copies out of the loop.
static void pinSums(scf::ForOp loop, const Target &target) {
  SmallVector<unsigned> sums;
  int64_t registers = 0;
  for (auto [index, value] : llvm::enumerate(loop.getYieldedValues()))
    if (auto mma = value.getDefiningOp<LaneMmaOp>()) {
      sums.push_back(index);
      registers += mma.getType().getNumElements();
    }
  if (target.registersPerThread <= 256 || registers <= 128)
    return;

  Emitter b(loop.getLoc(), loop);
  auto pin = [&](Value value) {
    return LLVM::InlineAsmOp::create(b, value.getType(), value, "", "=a,0",
                                     /*has_side_effects=*/true,
                                     /*is_align_stack=*/false,
                                     LLVM::TailCallKind::None,
                                     LLVM::AsmDialectAttr(), ArrayAttr());
  };
  for (unsigned index : sums)
    loop.getInitArgsMutable()[index].set(
        pin(loop.getInitArgs()[index]).getRes());
}

namespace {
struct Amd : Vendor {
  void prepare(gpu::GPUFuncOp kernel, const Target &target) const override {
    kernel.walk([&](Operation *op) {
      if (auto loop = dyn_cast<scf::ForOp>(op))
        pinSums(loop, target);
      if (auto load = dyn_cast<LaneLoadOp>(op); load && !usesBuffer(load))
        branchAround(load);
      if (auto store = dyn_cast<LaneStoreOp>(op); store && !usesBuffer(store))
        branchAround(store);
    });
  }

  void finish(LLVM::LLVMFuncOp kernel, int threads) const override {
    // The registers that a wave may take follow from this.
    kernel->setAttr("rocdl.flat_work_group_size",
                    StringAttr::get(kernel.getContext(),
                                    Twine(threads) + "," + Twine(threads)));
  }

  void addPatterns(const LLVMTypeConverter &converter,
                   RewritePatternSet &patterns,
                   const Target &target) const override {
    populateGpuToROCDLConversionPatterns(
        converter, patterns, gpu::amd::Runtime::HIP,
        *amdgpu::Chipset::parse(target.processor));
    Lowerings(patterns, converter, target)
        .add(lowerLoad, lowerStore, lowerRead, lowerWrite, lowerBarrier,
             lowerFence, lowerMma, lowerPermute, lowerExp2, lowerDivide,
             lowerExtend, lowerTruncate);
  }
};
} // namespace

const Vendor &sparselt::getAmd() {
  static const Amd amd;
  return amd;
}
