//===- AmdMemory.cpp - Lower the lane ops that move data on AMD chips -----===//

#include "Conversion/LanesToLLVM/Patterns.h"

#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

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
  // Addresses have 48 bits, which leaves the stride above them 0.
  Int address(b, LLVM::PtrToIntOp::create(
                     b, b.getI64Type(),
                     emitGlobalPointer(b, op.getView(), op.getBase())));
  Values fields{
      address.to(b.getI32Type()), (address >> 32).to(b.getI32Type()), bytes,
      Int::i32(b, b.target.generation == Generation::RDNA4 ? kRdnaFlags
                                                           : kCdnaFlags)};
  Value bits =
      LLVM::BitcastOp::create(b, b.getIntegerType(128), packVector(b, fields));
  Value descriptor = LLVM::IntToPtrOp::create(
      b, LLVM::LLVMPointerType::get(b.getContext(), kDescriptorSpace), bits);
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
  // The back end finds an immediate offset in a GEP even outside its block.
  APInt immediate(32, 0);
  Value base = b.get(address);
  if (auto sum = address.getDefiningOp<arith::AddIOp>();
      sum && matchPattern(sum.getRhs(), m_ConstantInt(&immediate)))
    base = sum.getLhs();
  auto type = LLVM::LLVMPointerType::get(b.getContext(), kSharedSpace);
  return LLVM::GEPOp::create(b, type, b.getI8Type(),
                             LLVM::IntToPtrOp::create(b, type, base),
                             LLVM::GEPArg(immediate.getSExtValue()));
}

/// The back end waits for every copy in flight before an access that might
/// overlap one. `await_copies` has the exact wait, so all other accesses are
/// declared to be outside this scope.
static ArrayAttr getCopyScope(Builder &b) {
  MLIRContext *context = b.getContext();
  auto domain = LLVM::AliasScopeDomainAttr::get(
      context, b.getStringAttr("sparselt.shared"), nullptr);
  return b.getArrayAttr(LLVM::AliasScopeAttr::get(
      context, b.getStringAttr("sparselt.copies"), domain, nullptr));
}

template <typename OpT>
static OpT keepApartFromCopies(Lowering &b, OpT access) {
  if (b.target.generation == Generation::CDNA4)
    access.setNoaliasScopesAttr(getCopyScope(b));
  return access;
}

static Value lowerRead(Lowering &b, LaneReadOp op) {
  if (op.getRank())
    return {};
  auto load = LLVM::LoadOp::create(
      b, getAccessType(b, op.getType(), op.getBytes()),
      emitSharedPointer(b, op.getAddress()), op.getBytes());
  keepApartFromCopies(b, load);
  if (op.getBytes() != 2)
    return toWords(b, load, op.getType());
  // Zeros in the upper half would cost an instruction in every block of users.
  Value halves = LLVM::UndefOp::create(b, VectorType::get(2, load.getType()));
  halves = LLVM::InsertElementOp::create(b, halves, load, Int::i32(b, 0));
  return LLVM::BitcastOp::create(b, op.getType(), halves);
}

static Value lowerReadTransposed(Lowering &b, LaneReadTransposedOp op) {
  auto read = ROCDL::ds_read_tr16_b64::create(
      b, VectorType::get(4, b.getI16Type()),
      emitSharedPointer(b, op.getAddress()), nullptr, nullptr, nullptr);
  return LLVM::BitcastOp::create(b, op.getType(), keepApartFromCopies(b, read));
}

static void lowerWrite(Lowering &b, LaneWriteOp op) {
  Value data = fromWords(b, b.get(op.getWords()), op.getBytes());
  keepApartFromCopies(
      b, LLVM::StoreOp::create(b, data, emitSharedPointer(b, op.getAddress()),
                               op.getBytes()));
}

static Value lowerWaveId(Lowering &b, LaneWaveIdOp) {
  return ROCDL::ReadfirstlaneOp::create(b, b.getI32Type(),
                                        Int::threadId(b) / b.target.waveSize);
}

static void lowerCopyAsync(Lowering &b, LaneCopyAsyncOp op) {
  Values buffer = emitBufferOperands(b, op, op.getEnable());
  Value to = emitSharedPointer(b, op.getAddress());
  Value bytes = Int::i32(b, op.getBytes()), zero = Int::i32(b, 0);
  ROCDL::RawPtrBufferLoadLdsOp::create(b, buffer[0], to, bytes, buffer[1], zero,
                                       zero, zero, getCopyScope(b), nullptr,
                                       nullptr);
}

/// CDNA's counters of the accesses in flight, as far as they can count.
static constexpr int kAnyLoads = 63, kAnySharedAccesses = 15;

static void emitWait(Emitter &b, int loads, int sharedAccesses) {
  constexpr int kAnyExports = 7;
  ROCDL::SWaitcntOp::create(b, loads % 16 | kAnyExports << 4 |
                                   sharedAccesses << 8 | loads / 16 << 14);
}

/// The hardware counts loads, not groups, and finishes them in order. Counting
/// too few of those that follow a group only makes its wait longer.
static void countCopies(gpu::GPUFuncOp kernel) {
  int perGroup = kAnyLoads;
  kernel.walk([&](CommitCopiesOp commit) {
    int copies = 0;
    for (Operation *op = commit->getPrevNode(); op && !isa<CommitCopiesOp>(op);
         op = op->getPrevNode())
      copies += isa<LaneCopyAsyncOp>(op);
    perGroup = std::min(perGroup, copies);
  });
  kernel.walk([&](Operation *op) {
    Emitter b(op->getLoc(), op);
    if (auto await = dyn_cast<AwaitCopiesOp>(op))
      emitWait(
          b,
          std::min<int64_t>(int64_t(await.getPending()) * perGroup, kAnyLoads),
          kAnySharedAccesses);
    if (isa<AwaitCopiesOp, CommitCopiesOp>(op))
      op->erase();
  });
}

/// The fences only bind the compiler. Those of a workgroup would also wait for
/// gfx950's copies, and LLVM can lose their wait at the top of a loop.
static void lowerBarrier(Lowering &b, BarrierOp op) {
  LLVM::FenceOp::create(b, LLVM::AtomicOrdering::release, "wavefront");
  if (b.target.generation == Generation::RDNA4)
    ROCDL::WaitDscntOp::create(b, 0);
  else
    emitWait(b, kAnyLoads, 0);
  callIntrinsic(b, "amdgcn.s.barrier", {}, {});
  LLVM::FenceOp::create(b, LLVM::AtomicOrdering::acquire, "wavefront");
}

void sparselt::prepareAmdAccesses(gpu::GPUFuncOp kernel) {
  countCopies(kernel);
  kernel.walk([&](Operation *op) {
    if (auto load = dyn_cast<LaneLoadOp>(op); load && !usesBuffer(load))
      branchAround(load);
    if (auto store = dyn_cast<LaneStoreOp>(op); store && !usesBuffer(store))
      branchAround(store);
  });
}

void sparselt::addAmdMemoryLowerings(Lowerings &lowerings) {
  lowerings.add(lowerLoad, lowerStore, lowerMaximize, lowerRead,
                lowerReadTransposed, lowerWrite, lowerWaveId, lowerCopyAsync,
                lowerBarrier);
}
