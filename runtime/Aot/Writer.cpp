//===- Writer.cpp - From a problem to its line ----------------------------===//

#include "Aot/Fields.h"
#include "Aot/ProblemList.h"
#include "Formula/Formula.h"
#include "IR/KernelSource.h"
#include "IR/Text.h"

#include <bit>

using namespace sparselt;

namespace {
struct Writer {
  void text(std::string_view name, std::string_view value) {
    if (!value.empty())
      line += concat(" ", name, "=", value);
  }
  void size(std::string_view name, int64_t value, int64_t = 0) {
    text(name, concat(value));
  }
  void number(std::string_view name, int64_t value) {
    if (value)
      size(name, value);
  }
  void flag(std::string_view name, uint32_t flags, uint32_t bit) {
    number(name, (flags & bit) != 0);
  }
  void batch(int64_t count) {
    isBatched = count != 1;
    if (isBatched)
      size("batch", count);
  }
  void type(sparseltType value) { text("type", fields::getTypeName(value)); }
  void format(sparseltRowFormat value) {
    text("format", fields::kFormats[value]);
  }
  void activation(sparseltActivation value) {
    if (value != SPARSELT_IDENTITY)
      text("activation", fields::kActivations[value]);
  }

  void matrix(std::string_view name, const sparseltMatrix &value,
              const sparseltMatrix &usual) {
    if (value.type == SPARSELT_NONE)
      return;
    std::string details;
    if (value.rowStride != usual.rowStride ||
        value.columnStride != usual.columnStride ||
        (isBatched && value.batchStride != usual.batchStride))
      details = concat(":", value.rowStride, ",", value.columnStride,
                       isBatched ? concat(",", value.batchStride) : "");
    auto address = reinterpret_cast<uintptr_t>(value.data);
    if (address % OperandType::kMaxAlignment)
      details += concat("@", 1 << std::countr_zero(address));
    if (value.type != usual.type || !details.empty())
      text(name, concat(fields::getTypeName(value.type), details));
  }

  void operands(const std::map<std::string, sparseltOperand> &named,
                const sparseltMatrix &usual) {
    for (const auto &[name, operand] : named)
      if (operand.matrix.type == SPARSELT_NONE)
        text("." + name, "scalar");
      else
        matrix("." + name, operand.matrix, usual);
  }

  std::string line;
  bool isBatched = false;
};
} // namespace

std::string sparselt::toLine(sparseltProblem problem, const Device &device) {
  Writer writer{std::string(getName(Operation::Matmul))};
  fields::Pointees pointees{
      problem.schedule ? problem.schedule : "",
      problem.epilogue ? getFormula(problem.epilogue).compactText : ""};
  for (const sparseltOperand &operand :
       std::span(problem.operands, problem.numOperands))
    pointees.operands.emplace(operand.name, operand);
  // A schedule's text overrides the index, which may then be anything.
  if (problem.schedule)
    problem.scheduleIndex = 0;
  Device recorded = device;
  fields::transfer(writer, problem, pointees, recorded);
  return writer.line;
}

std::string sparselt::toLine(Packing packing) {
  Writer writer{std::string(getName(packing.operation))};
  fields::transfer(writer, packing);
  return writer.line;
}

std::string sparselt::toLine(sparseltSpmmProblem problem) {
  Writer writer{"spmm"};
  std::string schedule = problem.schedule ? problem.schedule : "";
  fields::transfer(writer, problem, schedule);
  return writer.line;
}
