//===- KernelSource.cpp - The compiler's input for a signature ------------===//

#include "IR/KernelSource.h"

#include "IR/Epilogue.h"
#include "IR/Text.h"
#include "sparselt/Model/Instruction.h"

#include <utility>

using namespace sparselt;

namespace {

std::string writeSchedule(const Schedule &schedule) {
  return concat(
      "#sparselt.schedule<instruction = \"", schedule.instruction->name,
      "\", tile = [", schedule.tileM, ", ", schedule.tileN, ", ",
      schedule.tileK, "], waves = [", schedule.wavesM, ", ", schedule.wavesN,
      "], stages = ", schedule.stages, ", split_k = ", schedule.splitK,
      ", cluster = [", schedule.clusterM, ", ", schedule.clusterN,
      "], band = ", schedule.band, ">");
}

/// An operand of a matmul, as in `%bias[m] : memref<?xf32>`.
std::string writeIndexed(const Signature &signature, Role role) {
  const OperandType &type = signature.operands[role];
  if (!type.isPresent)
    return concat(getArgumentName(role), " : f32");
  const char *letters = role < kDense ? "bmk" : role == kDense ? "bnk" : "bmn";
  std::string indices =
      listAxes(type, [&](Axis axis) { return std::string(1, letters[axis]); });
  bool isGuarded = role == kC && !signature.has(kBetaVector);
  return concat(getArgumentName(role), "[", indices, "]",
                isGuarded ? concat(" if ", getArgumentName(kBeta)) : "", " : ",
                writeType(type));
}

std::string writeMatmul(const Signature &signature) {
  Epilogue epilogue = writeEpilogue(signature);
  Strings ins;
  for (Scalar scalar : epilogue.scalars)
    ins.push_back(concat(getArgumentName(scalar), " : f32"));
  for (Role role : epilogue.inputs)
    ins.push_back(writeIndexed(signature, role));
  Strings outs;
  for (Role role : epilogue.outputs)
    outs.push_back(writeIndexed(signature, role));

  Strings attributes;
  if (signature.fastAccumulation)
    attributes.emplace_back("fast_accumulation");
  if (signature.multiplies())
    attributes.push_back("schedule = " + writeSchedule(signature.schedule));

  Strings clauses = {
      concat("sparselt.matmul", signature.isPaired ? " paired" : "",
             signature.has(kCounts) ? " grouped by " + getArgumentName(kCounts)
                                    : ""),
      concat("sparse(", writeIndexed(signature, kValues), ",\n             ",
             writeIndexed(signature, kPositions), ")"),
      concat("dense(", writeIndexed(signature, kDense), ")")};
  if (!ins.empty())
    clauses.push_back(concat("ins(", join(ins, ",\n          "), ")"));
  clauses.push_back(concat("outs(", join(outs, ",\n           "), ")"));
  if (!attributes.empty())
    clauses.push_back(concat("attributes {", join(attributes), "}"));
  return concat(join(clauses, "\n      "), " ", epilogue.region);
}

std::string writeOperation(const Signature &signature) {
  auto typeOf = [&](Role role) { return writeType(signature.operands[role]); };
  auto single = [&](Role role) {
    return concat(getArgumentName(role), " : ", typeOf(role));
  };
  auto pair = [&](Role first, Role second) {
    return concat(getArgumentName(first), ", ", getArgumentName(second), " : ",
                  typeOf(first), ", ", typeOf(second));
  };
  auto write = [](const char *op, const std::string &ins,
                  const std::string &outs) {
    return concat("sparselt.", op, "\n      ins(", ins, ")\n      outs(", outs,
                  ")");
  };
  switch (signature.operation) {
  case Operation::Matmul:
    return writeMatmul(signature);
  case Operation::PruneStrip:
    return write("prune strip", single(kDense), single(kResult));
  case Operation::PruneTile:
    return write("prune tile", single(kDense), single(kResult));
  case Operation::Check:
    return write("check", single(kDense), single(kResult));
  case Operation::Compress:
    return write("compress", single(kDense), pair(kValues, kPositions));
  case Operation::Decompress:
    return write("decompress", pair(kValues, kPositions), single(kDense));
  case Operation::Quantize:
    return concat(write("quantize", single(kDense), pair(kResult, kScales)),
                  " {held = ", signature.held, " : i32}");
  }
  std::unreachable();
}

} // namespace

std::string_view sparselt::getName(Operation operation) {
  constexpr std::string_view names[] = {"matmul",  "prune_strip", "prune_tile",
                                        "check",   "compress",    "decompress",
                                        "quantize"};
  return names[static_cast<int>(operation)];
}

std::string sparselt::writeKernelSource(const Signature &signature) {
  Strings arguments;
  for (int role = 0; role < kNumRoles; ++role)
    if (const OperandType &type = signature.operands[role]; type.isPresent)
      arguments.push_back(concat(getArgumentName(Role(role)), ": ",
                                 writeType(type), "\n        ",
                                 writeFacts(type)));
  for (int role = kFirstNamed; role < signature.getNumRoles(); ++role)
    if (!signature.has(Role(role)))
      arguments.push_back(getArgumentName(Role(role)) + ": f32");
  if (signature.operation == Operation::Matmul && !signature.formula)
    for (int scalar = 0; scalar < kNumScalars; ++scalar)
      arguments.push_back(concat(getArgumentName(Scalar(scalar)), ": f32"));

  return concat("func.func @", getName(signature.operation), "(\n    ",
                join(arguments, ",\n    "), ") {\n  ",
                writeOperation(signature), "\n  return\n}\n");
}
