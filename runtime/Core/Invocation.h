//===- Invocation.h - A kernel and its arguments ----------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_CORE_INVOCATION_H
#define SPARSELT_RUNTIME_CORE_INVOCATION_H

#include "Core/Context.h"
#include "Core/Operand.h"

namespace sparselt {

class Invocation {
public:
  explicit Invocation(Operation operation) : signature{operation} {}

  /// Arguments are added in the order of their roles, and then the scalars.
  void add(Role role, const Operand &operand);
  void add(float scalar);

  /// Loads the kernel, and returns the size of its workspace.
  size_t prepare() const;

  void run(Driver::Stream stream, void *workspace = nullptr,
           size_t workspaceBytes = 0) const;

  Signature signature;

private:
  std::span<const int64_t> getInputs() const { return {inputs, numInputs}; }

  /// The launch description's input slots.
  int64_t inputs[kNumRoles * (1 + 2 * kNumAxes) + kNumScalars];
  size_t numInputs = 0;
  /// The name of an operand that has elements but no address.
  const char *nullOperand = nullptr;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_INVOCATION_H
