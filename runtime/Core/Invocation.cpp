//===- Invocation.cpp - A kernel and its arguments ------------------------===//

#include "Core/Invocation.h"

#include "Core/KernelCache.h"
#include "IR/KernelSource.h"

#include <bit>

using namespace sparselt;

void Invocation::add(Role role, const Operand &operand) {
  signature.operands[role] = operand.type;
  if (!operand.address && !operand.isEmpty() && !nullOperand)
    nullOperand = operand.name;
  numInputs = operand.writeInputs(inputs + numInputs) - inputs;
}

void Invocation::add(float scalar) {
  inputs[numInputs++] = std::bit_cast<uint32_t>(scalar);
}

size_t Invocation::prepare() const {
  return getKernel(Driver::get(), signature).getWorkspaceBytes(getInputs());
}

void Invocation::run(Driver::Stream stream, void *workspace,
                     size_t workspaceBytes) const {
  if (nullOperand)
    fail(SPARSELT_INVALID_ARGUMENT, "%s must not be NULL", nullOperand);
  getKernel(Driver::get(), signature)
      .run(getInputs(), workspace, workspaceBytes, stream);
}
