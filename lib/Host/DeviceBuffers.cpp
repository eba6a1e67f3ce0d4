//===- DeviceBuffers.cpp - Allocations and constants on the device --------===//
//
// A buffer that other ops touch too stays where the host puts it. If that is
// plain host memory, the runtime copies it there and back around each program.
//
//===----------------------------------------------------------------------===//

#include "Host/Runtime.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace sparselt;

/// Whether `memref.view` can make a buffer of this type from plain bytes.
static bool isPlain(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.getLayout().isIdentity() &&
         !memref.getMemorySpace() &&
         getPartType(memref.getElementType()).isIntOrIndexOrFloat();
}

namespace {
/// The ops that a buffer reaches, directly or through views.
struct Users {
  explicit Users(const Runtime &runtime) : runtime(runtime) {}

  void add(OpOperand &use) {
    Operation *user = use.getOwner();
    all.push_back(user);
    auto copy = dyn_cast<memref::CopyOp>(user);
    if (runtime.isProgramCall(user)) {
      hasProgram = true;
    } else if (copy && llvm::all_of(copy->getOperandTypes(), isPlain)) {
      copies.push_back(copy);
    } else if (isa<ViewLikeOpInterface>(user)) {
      for (OpOperand &next : user->getUses())
        if (!next.get().getType().isIndex())
          add(next);
    } else if (!isa<memref::DimOp, memref::DeallocOp>(user)) {
      hasOther = true;
    }
  }

  /// Whether only programs and those copies touch the elements.
  bool areOnDevice() const { return hasProgram && !hasOther; }

  const Runtime &runtime;
  SmallVector<Operation *> all;
  /// Plain copies from or to the buffer. Bufferization makes them around loops
  /// and reshaped results, and their other side may be on the device.
  SmallVector<memref::CopyOp, 0> copies;
  bool hasProgram = false, hasOther = false;
};
} // namespace

static Value emitByteCount(Emitter &b, MemRefType type, ValueRange sizes) {
  int64_t known = getByteWidth(type.getElementType());
  for (int64_t size : type.getShape())
    known *= ShapedType::isStatic(size) ? size : 1;
  Int bytes = Int::constant(b, known, b.getIndexType());
  for (Value size : sizes)
    bytes = bytes * size;
  return emitWord(b, bytes);
}

static Value emitByteCount(Emitter &b, Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  Values sizes;
  for (int64_t dimension : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dimension))
      sizes.push_back(memref::DimOp::create(b, memref, dimension));
  return emitByteCount(b, type, sizes);
}

static Value emitPointer(Emitter &b, Value memref) {
  return LLVM::IntToPtrOp::create(b, b.getType<LLVM::LLVMPointerType>(),
                                  emitAddress(b, memref));
}

/// No op makes a memref from a pointer. The cast from a descriptor folds away
/// when the host's memrefs are lowered to the same descriptors.
static Value emitMemRef(Emitter &b, Value pointer, Value bytes, MemRefType type,
                        ValueRange sizes) {
  auto raw = MemRefType::get(ShapedType::kDynamic, b.getI8Type());
  Location loc = b.getLoc();
  Type word = b.getI64Type(), list = LLVM::LLVMArrayType::get(word, 1);
  auto descriptor = MemRefDescriptor::poison(
      b, loc,
      LLVM::LLVMStructType::getLiteral(
          b.getContext(),
          {pointer.getType(), pointer.getType(), word, list, list}));
  descriptor.setAllocatedPtr(b, loc, pointer);
  descriptor.setAlignedPtr(b, loc, pointer);
  descriptor.setConstantOffset(b, loc, 0);
  descriptor.setSize(b, loc, 0, bytes);
  descriptor.setConstantStride(b, loc, 0, 1);
  auto cast = UnrealizedConversionCastOp::create(b, raw, Value(descriptor));
  return memref::ViewOp::create(b, type, cast.getResult(0),
                                arith::ConstantIndexOp::create(b, 0), sizes);
}

namespace {
/// An allocation that only programs use.
struct Intermediate {
  memref::AllocOp alloc;
  /// The last op of its block that needs it.
  Operation *last;
  SmallVector<memref::CopyOp, 0> copies;
  SmallVector<Operation *, 1> deallocs;
};
} // namespace

static std::optional<Intermediate> matchIntermediate(memref::AllocOp alloc,
                                                     const Runtime &runtime) {
  Users users(runtime);
  for (OpOperand &use : alloc->getUses())
    users.add(use);
  if (!users.areOnDevice() || !isPlain(alloc.getType()))
    return std::nullopt;

  Intermediate buffer{alloc, alloc, users.copies};
  for (Operation *user : users.all) {
    Operation *place = alloc->getBlock()->findAncestorOpInBlock(*user);
    if (!place || place->hasTrait<OpTrait::IsTerminator>())
      return std::nullopt;
    if (isa<memref::DeallocOp>(user))
      buffer.deallocs.push_back(user);
    else if (buffer.last->isBeforeInBlock(place))
      buffer.last = place;
  }
  return buffer;
}

static void moveIntermediate(const Intermediate &buffer, Runtime &runtime) {
  memref::AllocOp alloc = buffer.alloc;
  Emitter b(alloc.getLoc(), alloc);
  Value bytes = emitByteCount(b, alloc.getType(), alloc.getDynamicSizes());
  Value pointer = runtime.emitCall(b, "sparseltProgramAllocate", bytes,
                                   /*returnsPointer=*/true);
  alloc.replaceAllUsesWith(
      emitMemRef(b, pointer, bytes, alloc.getType(), alloc.getDynamicSizes()));
  alloc.erase();
  b.setInsertionPointAfter(buffer.last);
  runtime.emitCall(b, "sparseltProgramFree", pointer);
  for (Operation *dealloc : buffer.deallocs)
    dealloc->erase();
}

static void moveCopy(memref::CopyOp copy, Runtime &runtime) {
  Emitter b(copy.getLoc(), copy);
  runtime.emitCall(b, "sparseltProgramCopy",
                   {emitPointer(b, copy.getTarget()),
                    emitPointer(b, copy.getSource()),
                    emitByteCount(b, copy.getSource())});
  copy.erase();
}

static void moveConstant(memref::GetGlobalOp get, Runtime &runtime) {
  auto global = runtime.symbols.lookup<memref::GlobalOp>(get.getName());
  if (!global || !global.getConstant() || !isPlain(get.getType()))
    return;
  SmallVector<OpOperand *> uses;
  for (OpOperand &use : get->getUses()) {
    Users users(runtime);
    users.add(use);
    if (users.areOnDevice() && users.copies.empty())
      uses.push_back(&use);
  }
  if (uses.empty())
    return;

  Emitter b(get.getLoc(), get.getContext());
  b.setInsertionPointAfter(get);
  Value bytes = emitByteCount(b, get);
  Value pointer =
      runtime.emitCall(b, "sparseltProgramGetConstant",
                       {runtime.emitState(b), emitPointer(b, get), bytes},
                       /*returnsPointer=*/true);
  Value copy = emitMemRef(b, pointer, bytes, get.getType(), {});
  for (OpOperand *use : uses)
    use->set(copy);
}

void sparselt::moveBuffersToDevice(ModuleOp host, Runtime &runtime) {
  // Nothing is inserted until all is matched, since that would have each block
  // number its ops again.
  SmallVector<Intermediate> intermediates;
  SmallVector<memref::GetGlobalOp> globals;
  host.walk([&](Operation *op) {
    if (SymbolTable::getNearestSymbolTable(op) != host)
      return;
    if (auto get = dyn_cast<memref::GetGlobalOp>(op))
      globals.push_back(get);
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      if (std::optional<Intermediate> buffer =
              matchIntermediate(alloc, runtime))
        intermediates.push_back(*buffer);
  });
  for (memref::GetGlobalOp get : globals)
    moveConstant(get, runtime);
  SetVector<memref::CopyOp> copies;
  for (const Intermediate &buffer : intermediates) {
    moveIntermediate(buffer, runtime);
    copies.insert_range(buffer.copies);
  }
  for (memref::CopyOp copy : copies)
    moveCopy(copy, runtime);
}
