//===- Hopper.cpp - Lower the ops of sm_90a's asynchronous units ----------===//
//
// LLVM has no sparse wgmma, and reaches the rest only through pointers of
// several address spaces, so all of this is inline PTX on plain integers.
//
//===----------------------------------------------------------------------===//

#include "Conversion/TilesToLanes/Addressing.h"
#include "Conversion/TilesToLanes/Patterns.h"
#include "Support/Intrinsics.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace sparselt;
using llvm::formatv;

//===----------------------------------------------------------------------===//
// Signals
//===----------------------------------------------------------------------===//

static Int emitSignalAddress(Lowering &b, Value signals, Value slot) {
  return emitSharedAddress(b, b.getInt(slot) * kSignalBytes + b.get(signals));
}

static Value lowerSignals(Lowering &b, HopperSignalsOp op) {
  Int first = emitPlacedAddress(b, op), id = Int::threadId(b);
  emitIf(b, id < op.getCount(), [&] {
    InlinePtx ptx(b);
    ptx.emit(
        formatv("mbarrier.init.shared::cta.b64 [{0}], {1};\n"
                "fence.mbarrier_init.release.cluster;",
                ptx.operand(emitSharedAddress(b, id * kSignalBytes + first)),
                op.getArrivals()));
  });
  return first;
}

static void lowerWait(Lowering &b, HopperWaitOp op) {
  InlinePtx ptx(b);
  std::string signal =
      ptx.operand(emitSignalAddress(b, op.getSignals(), op.getSlot()));
  ptx.emit("{\n.reg .pred done;\nagain:\n"
           "mbarrier.try_wait.parity.shared::cta.b64 done, [" +
           signal + "], " + ptx.operand(b.get(op.getParity())) +
           ";\n@!done bra again;\n}");
}

static void lowerArrive(Lowering &b, HopperArriveOp op) {
  InlinePtx ptx(b);
  Value address = emitSignalAddress(b, op.getSignals(), op.getSlot());
  if (op.getRank())
    address = emitClusterAddress(b, address, b.get(op.getRank()));
  std::string signal = "[" + ptx.operand(address) + "]";
  if (op.getAfterCopies())
    ptx.emit("cp.async.mbarrier.arrive.noinc.shared::cta.b64 " + signal + ";");
  else if (op.getExpect())
    ptx.emit(formatv("mbarrier.arrive.expect_tx.shared::cta.b64 _, {0}, {1};",
                     signal, ptx.operand(b.get(op.getExpect()))));
  else
    ptx.emit(formatv("mbarrier.arrive.shared::{0}.b64 _, {1};",
                     op.getRank() ? "cluster" : "cta", signal));
}

//===----------------------------------------------------------------------===//
// The copy engine
//===----------------------------------------------------------------------===//

/// `[map, {x, y}]`
static std::string addBox(Lowering &b, InlinePtx &ptx, Value map,
                          OperandRange origin) {
  std::string name = ptx.operand(LaneMapAddressOp::create(b, b.get(map)));
  return "[" + name + ", " + ptx.operands(b.get(origin)) + "]";
}

template <typename OpT>
static std::string addBoxAddress(Lowering &b, InlinePtx &ptx, OpT op) {
  Int slot = emitSlotAddress(b, op.getBuffer(), op.getSlot());
  return "[" + ptx.operand(emitSharedAddress(b, slot + b.get(op.getOffset()))) +
         "]";
}

static void lowerHopperLoad(Lowering &b, HopperLoadOp op) {
  InlinePtx ptx(b);
  std::string name =
      formatv("cp.async.bulk.tensor.{0}d.shared::cluster.global.mbarrier::"
              "complete_tx::bytes",
              op.getOrigin().size());
  SmallVector<std::string> operands{
      addBoxAddress(b, ptx, op), addBox(b, ptx, op.getMap(), op.getOrigin()),
      "[" + ptx.operand(emitSignalAddress(b, op.getSignals(), op.getSignal())) +
          "]"};
  if (op.getMulticast()) {
    name += ".multicast::cluster";
    operands.push_back(
        ptx.operand(b.getInt(op.getMulticast()).to(b.getI16Type())));
  }
  if (op.getStreaming()) {
    auto createPolicy = [&](StringRef priority) {
      InlinePtx policy(b);
      policy.results(b.getI64Type(), 1);
      return policy.emit("createpolicy.fractional.L2::" + priority +
                             ".b64 $0, 1.0;",
                         /*isPure=*/true)[0];
    };
    name += ".L2::cache_hint";
    Value first = createPolicy("evict_first"),
          normal = createPolicy("evict_normal");
    operands.push_back(
        ptx.operand(b.getInt(op.getStreaming()).select(first, normal)));
  }
  ptx.emit(name + " " + llvm::join(operands, ", ") + ";");
}

static void lowerPrefetch(Lowering &b, HopperPrefetchOp op) {
  InlinePtx ptx(b);
  ptx.emit("prefetch.tensormap [" +
           ptx.operand(LaneMapAddressOp::create(b, b.get(op.getMap()))) + "];");
}

/// The address of a row that starts an atom.
static Int emitRowAddress(Lowering &b, Value buffer, Value slot, Value row) {
  auto type = cast<SharedType>(buffer.getType());
  int rowBytes = type.getLayout().getAtomShape().col * type.getElementBytes();
  Int address = emitSlotAddress(b, buffer, slot);
  return row ? address + b.getInt(row) * rowBytes : address;
}

static Value lowerBorrow(Lowering &b, HopperBorrowOp op) {
  return emitRowAddress(b, op.getBuffer(), op.getSlot(), op.getRow());
}

static void lowerHopperStore(Lowering &b, HopperStoreOp op) {
  InlinePtx ptx(b);
  std::string box = addBox(b, ptx, op.getMap(), op.getOrigin());
  ptx.emit(formatv(
      "cp.async.bulk.tensor.{0}d.global.shared::cta.bulk_group {1}, {2};",
      op.getOrigin().size(), box, addBoxAddress(b, ptx, op)));
}

//===----------------------------------------------------------------------===//
// wgmma
//===----------------------------------------------------------------------===//

namespace {
/// A factor in shared memory, in the layout that the copy engine leaves.
class Factor {
public:
  Factor(Lowering &b, Value buffer, Value slot, Value firstRow)
      : b(b), type(cast<SharedType>(buffer.getType())),
        isTransposed(getFastAxis(type) == 0),
        width(type.getLayout().getAtomShape()[getFastAxis(type)]),
        lineBytes(width * type.getElementBytes()) {
    Int address = emitRowAddress(b, buffer, slot, firstRow);
    start = (emitSharedAddress(b, address) & kAddressMask) >> 4;
  }

  /// PTX's matrix descriptor for the block that starts at (row, col).
  Value describe(int row, int col) const {
    int64_t mode = lineBytes == 128 ? 1 : lineBytes == 64 ? 2 : 3;
    int64_t leading = isTransposed ? getOffset(width, 0) : 16;
    int64_t stride = 8 * lineBytes;
    Int low = Int(b, start) + (getOffset(row, col) >> 4 | leading >> 4 << 16);
    return low.to(b.getI64Type()) | (stride >> 4 << 32 | mode << 62);
  }

  Lowering &b;
  SharedType type;
  bool isTransposed;

private:
  static constexpr int kAddressMask = (1 << 18) - 1;

  /// Before swizzling, which the hardware applies to the sum.
  int getOffset(int row, int col) const {
    auto [fast, line, lines] = isTransposed
                                   ? std::tuple(row, col, type.getCols())
                                   : std::tuple(col, row, type.getRows());
    return (fast / width * lines + line) * lineBytes +
           fast % width * type.getElementBytes();
  }

  int width, lineBytes;
  Value start;
};
} // namespace

/// One instruction. Without `sums` it starts from zero.
static Values emitWgmma(Lowering &b, HopperMmaOp op, ValueRange sums,
                        ValueRange descriptors, Value positions, int set,
                        std::array<bool, 2> transposed) {
  TileType result = op.getType();
  ElementType input = toElementType(op.getValues().getType().getElementType());
  InlinePtx ptx(b);
  SmallVector<std::string> operands{
      sums.empty() ? ptx.results(result.getElementType(), result.getCols() / 2)
                   : ptx.updates(sums),
      ptx.operand(descriptors[0]),
      ptx.operand(descriptors[1]),
      ptx.operand(positions),
      std::to_string(set),
      sums.empty() ? "0" : "1"};
  if (!isInteger(input))
    operands.push_back("1, 1");
  if (getBytes(input) == 2)
    operands.push_back(
        formatv("{0}, {1}", int(transposed[0]), int(transposed[1])));
  return ptx.emit(
      formatv("wgmma.mma_async.sp.sync.aligned.m64n{0}k{1}.{2}.{3}.{3} {4};",
              result.getCols(), getWarpGroupInstruction(getBytes(input)).k,
              isInteger(input) ? "s32" : "f32", getPtxName(input),
              llvm::join(operands, ", ")));
}

/// Passes registers through `text`, so that no use of them moves across it.
static void pin(Emitter &b, Values &registers, StringRef text = "") {
  InlinePtx ptx(b);
  ptx.updates(registers);
  registers = ptx.emit(text);
}

static Values lowerHopperMma(Lowering &b, HopperMmaOp op) {
  Factor values(b, op.getValues(), op.getValuesSlot(), op.getRow());
  Factor dense(b, op.getDense(), op.getDenseSlot(), /*firstRow=*/nullptr);
  const Instruction &instruction =
      getWarpGroupInstruction(values.type.getElementBytes());
  int slabs = op.getType().getRows() / instruction.m;
  int depth = dense.type.getCols() / instruction.k,
      sets = instruction.getNumSets();

  ValueRange pieces = b.getAll(op.getAccumulator());
  SmallVector<Values> sums(slabs);
  for (auto [index, piece] : llvm::enumerate(pieces))
    sums[index % slabs].append(unpack(b, piece));
  Values positions;
  for (Value piece : b.getAll(op.getPositions()))
    positions.push_back(unpack(b, piece).front());

  auto multiply = [&](int slab, int k, ValueRange sum) {
    int number = op.getStep() * depth + k;
    Values descriptors{
        values.describe(slab * instruction.m, number * instruction.k / 2),
        dense.describe(0, k * instruction.k)};
    return emitWgmma(b, op, sum, descriptors,
                     positions[number / sets * slabs + slab], number % sets,
                     {values.isTransposed, dense.isTransposed});
  };
  constexpr StringLiteral kBegin = "wgmma.fence.sync.aligned;";
  constexpr StringLiteral kFinish =
      "wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;";
  pin(b, positions);
  if (op.getPromote()) {
    for (auto [slab, sum] : llvm::enumerate(sums)) {
      InlinePtx(b).emit(kBegin);
      Values partial;
      for (int k = 0; k < depth; ++k)
        partial = multiply(slab, k, partial);
      pin(b, partial, kFinish);
      for (auto [total, term] : llvm::zip_equal(sum, partial))
        total = arith::AddFOp::create(b, total, term);
      pin(b, sum);
    }
  } else {
    for (Values &sum : sums)
      pin(b, sum);
    InlinePtx(b).emit(kBegin);
    for (int k = 0; k < depth; ++k)
      for (auto [slab, sum] : llvm::enumerate(sums))
        sum = multiply(slab, k, sum);
    InlinePtx(b).emit(kFinish);
    for (Values &sum : sums)
      pin(b, sum);
  }

  Values results;
  int perPiece = instruction.accumulator.getNumElements();
  for (size_t index = 0; index < pieces.size(); ++index)
    results.push_back(
        packVector(b, ArrayRef(sums[index % slabs])
                          .slice(index / slabs * perPiece, perPiece)));
  return results;
}

void sparselt::addHopperLowerings(Lowerings &lowerings) {
  lowerings.add(lowerSignals, lowerWait, lowerArrive, lowerHopperLoad,
                lowerPrefetch, lowerBorrow, lowerHopperStore, lowerHopperMma);
}
