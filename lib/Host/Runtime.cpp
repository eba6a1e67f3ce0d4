//===- Runtime.cpp - Calls into libsparselt.so ----------------------------===//

#include "Host/Runtime.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace sparselt;

Runtime::Runtime(ModuleOp host)
    : symbols(host), detached(host.getLoc(), host.getContext()) {
  auto pointer = detached.getType<LLVM::LLVMPointerType>();
  state = LLVM::GlobalOp::create(detached, pointer, /*isConstant=*/false,
                                 LLVM::Linkage::Internal, "sparselt_state",
                                 /*value=*/Attribute());
  auto b = Emitter::atBlockEnd(host.getLoc(),
                               &state.getInitializerRegion().emplaceBlock());
  LLVM::ReturnOp::create(b, LLVM::ZeroOp::create(b, pointer).getResult());
  symbols.insert(state);
}

Value Runtime::emitCall(Emitter &b, StringRef name, ValueRange arguments,
                        bool returnsPointer) {
  Type result = returnsPointer ? Type(b.getType<LLVM::LLVMPointerType>())
                               : b.getType<LLVM::LLVMVoidType>();
  auto type = LLVM::LLVMFunctionType::get(
      result, llvm::to_vector(arguments.getTypes()));
  if (!symbols.lookup(name))
    symbols.insert(LLVM::LLVMFuncOp::create(detached, name, type));
  return LLVM::CallOp::create(b, type, name, arguments).getResult();
}

Value Runtime::emitState(Emitter &b) {
  return LLVM::AddressOfOp::create(b, state);
}

LLVM::GlobalOp Runtime::addText(const Twine &name, StringRef text) {
  auto type = LLVM::LLVMArrayType::get(detached.getI8Type(), text.size() + 1);
  auto global = LLVM::GlobalOp::create(
      detached, type, /*isConstant=*/true, LLVM::Linkage::Internal, name.str(),
      detached.getStringAttr(text.str() + '\0'));
  symbols.insert(global);
  return global;
}

bool Runtime::isProgramCall(Operation *op) const {
  auto call = dyn_cast<func::CallOp>(op);
  Operation *callee = call ? symbols.lookup(call.getCallee()) : nullptr;
  return callee && callee->hasAttr(SparseLtDialect::kOutputsAttrName);
}

Value sparselt::emitAddress(Emitter &b, Value memref) {
  return emitWord(b, memref::ExtractAlignedPointerAsIndexOp::create(b, memref));
}
