//===- Amd.cpp - Lower lane ops for AMD chips -----------------------------===//

#include "Conversion/LanesToLLVM/Patterns.h"
#include "sparselt/Model/Resources.h"

#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace sparselt;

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

static void lowerFence(Lowering &b, LaneFenceOp) {
  callIntrinsic(b, "amdgcn.sched.barrier", {}, Value(Int::i32(b, 0)));
}

/// Sums that do not fit the VGPRs beside their operands belong in AGPRs. Saying
/// so where they start and end, and in every step, keeps them from being
/// copied.
static void pinSums(scf::ForOp loop, const Target &target) {
  SmallVector<unsigned> sums;
  int64_t registers = 0;
  for (auto [index, value] : llvm::enumerate(loop.getYieldedValues()))
    if (auto mma = value.getDefiningOp<LaneMmaOp>()) {
      sums.push_back(index);
      registers += mma.getType().getNumElements();
    }
  if (!keepsSumsApart(target, registers))
    return;

  Emitter b(loop.getLoc(), loop);
  auto pin = [&](Value value, bool hasSideEffects) {
    return LLVM::InlineAsmOp::create(b, value.getType(), value, "", "=a,0",
                                     hasSideEffects, /*is_align_stack=*/false,
                                     LLVM::TailCallKind::None,
                                     LLVM::AsmDialectAttr(), ArrayAttr())
        .getRes();
  };
  auto pinUses = [&](Value value, bool hasSideEffects) {
    b.setInsertionPointAfterValue(value);
    Value pinned = pin(value, hasSideEffects);
    value.replaceAllUsesExcept(pinned, pinned.getDefiningOp());
  };
  for (unsigned index : sums) {
    b.setInsertionPoint(loop);
    OpOperand &first = loop.getInitArgsMutable()[index];
    first.set(pin(first.get(), /*hasSideEffects=*/true));
    pinUses(loop.getRegionIterArg(index), /*hasSideEffects=*/false);
    // Deferred instructions follow the loop.
    Value last = loop.getResult(index);
    while (last.hasOneUse() && isa<LaneMmaOp>(*last.user_begin()))
      last = last.user_begin()->getResult(0);
    pinUses(last, /*hasSideEffects=*/true);
  }
}

namespace {
struct Amd : Vendor {
  void prepare(gpu::GPUFuncOp kernel, const Target &target) const override {
    kernel.walk([&](scf::ForOp loop) { pinSums(loop, target); });
    prepareAmdAccesses(kernel);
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
    Lowerings lowerings(patterns, converter, target);
    addAmdMemoryLowerings(lowerings);
    lowerings.add(lowerFence, lowerMma, lowerPermute, lowerExp2, lowerDivide,
                  lowerExtend, lowerTruncate);
  }
};
} // namespace

const Vendor &sparselt::getAmd() {
  static const Amd amd;
  return amd;
}
