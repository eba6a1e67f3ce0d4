//===- Spmm.h - An spmm problem, checked and scheduled ----------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_ROWS_SPMM_H
#define SPARSELT_RUNTIME_ROWS_SPMM_H

#include "Core/Context.h"
#include "Core/Operand.h"
#include "Rows/RowMatrix.h"
#include "Rows/Source.h"

namespace sparselt {

class Spmm {
public:
  /// Checks every rule that needs no kernel.
  explicit Spmm(const sparseltSpmmProblem &problem,
                const Context &context = Context::getCurrent());

  const SpmmSignature &getSignature() const { return signature; }

  /// An empty problem has no kernel.
  bool isEmpty() const { return y.isEmpty(); }

  /// Loads the kernel, and returns the size of its workspace.
  size_t prepare() const;

  /// A null `workspace` stands for one from the stream's pool.
  void run(void *workspace, size_t workspaceBytes, Driver::Stream stream) const;

private:
  /// The input slots of the launch description.
  using Inputs = std::array<int64_t, 24>;

  void checkShapes() const;
  Operand describe(const char *name, const sparseltVectors &vectors) const;
  SpmmSignature::Place place(const char *name,
                             const sparseltScalar &scalar) const;
  RowSchedule schedule(const Target &target) const;
  std::span<const int64_t> writeInputs(Inputs &inputs) const;

  const sparseltSpmmProblem &problem;
  RowMatrix a;
  Operand x, y;
  SpmmSignature signature;
};

} // namespace sparselt

#endif // SPARSELT_RUNTIME_ROWS_SPMM_H
