//===- Intrinsics.cpp - Calling what has no op of its own -----------------===//

#include "Support/Intrinsics.h"
#include "sparselt/Dialect/SparseLt.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace sparselt;

Value sparselt::callIntrinsic(Emitter &b, const Twine &name, Type result,
                              ValueRange arguments) {
  StringAttr callee = b.getStringAttr("llvm." + name);
  if (result)
    return LLVM::CallIntrinsicOp::create(b, result, callee, arguments)
        .getResult(0);
  LLVM::CallIntrinsicOp::create(b, callee, arguments);
  return {};
}

static std::string getConstraint(Type type) {
  if (isa<LLVM::LLVMPointerType>(type) || type.isInteger(64))
    return "l";
  if (type.isInteger(1))
    return "b";
  if (type.isInteger(16))
    return "h";
  return type.isF32() ? "f" : "r";
}

static std::string braces(ArrayRef<std::string> names) {
  return "{" + llvm::join(names, ", ") + "}";
}

std::string InlinePtx::results(Type type, int count) {
  SmallVector<std::string> names;
  for (int i = 0; i < count; ++i) {
    names.push_back("$" + std::to_string(constraints.size()));
    constraints.push_back("=" + getConstraint(type));
    resultTypes.push_back(type);
  }
  return braces(names);
}

std::string InlinePtx::updates(ValueRange initial) {
  std::string names = results(initial.front().getType(), initial.size());
  for (auto [index, value] : llvm::enumerate(initial)) {
    constraints.push_back(std::to_string(index));
    inputs.push_back(value);
  }
  return names;
}

std::string InlinePtx::operand(Value value) {
  constraints.push_back(getConstraint(value.getType()));
  inputs.push_back(value);
  return "$" + std::to_string(constraints.size() - 1);
}

std::string InlinePtx::operands(ValueRange values) {
  return braces(
      llvm::map_to_vector(values, [&](Value value) { return operand(value); }));
}

std::string InlinePtx::onlyIf(Value condition) {
  return condition ? "@" + operand(condition) + " " : "";
}

Values InlinePtx::emit(const Twine &text, bool isPure) {
  if (!isPure)
    constraints.push_back("~{memory}");
  SmallVector<Type> types = resultTypes;
  if (types.size() > 1)
    types = {LLVM::LLVMStructType::getLiteral(b.getContext(), resultTypes)};
  auto call = LLVM::InlineAsmOp::create(
      b, types, inputs, text.str(), llvm::join(constraints, ","),
      /*has_side_effects=*/!isPure, /*is_align_stack=*/false,
      LLVM::TailCallKind::None, LLVM::AsmDialectAttr(), ArrayAttr());
  if (resultTypes.size() <= 1)
    return call.getResults();
  Values values;
  for (int64_t index : llvm::seq<int64_t>(resultTypes.size()))
    values.push_back(LLVM::ExtractValueOp::create(b, call.getRes(), index));
  return values;
}

StringRef sparselt::getPtxName(ElementType type) {
  switch (type) {
  case ElementType::F32:
    return "tf32";
  case ElementType::I8:
    return "s8";
  case ElementType::E4M3:
    return "e4m3";
  case ElementType::E5M2:
    return "e5m2";
  default:
    return getName(type);
  }
}

Int sparselt::emitSharedAddress(Emitter &b, Value offset) {
  return Int(b, LaneSharedBaseOp::create(b)) + offset;
}

Value sparselt::emitClusterAddress(Emitter &b, Value address, Value rank) {
  InlinePtx ptx(b);
  ptx.results(b.getI32Type(), 1);
  ptx.operands({address, rank});
  return ptx.emit("mapa.shared::cluster.u32 $0, $1, $2;", /*isPure=*/true)[0];
}

Values sparselt::unpack(Emitter &b, Value vector) {
  Values elements;
  for (int64_t i : llvm::seq(cast<VectorType>(vector.getType()).getDimSize(0)))
    elements.push_back(b.createOrFold<vector::ExtractOp>(vector, i));
  return elements;
}

Value sparselt::packVector(Emitter &b, ValueRange elements) {
  return vector::FromElementsOp::create(
      b, VectorType::get(elements.size(), elements.front().getType()),
      elements);
}
