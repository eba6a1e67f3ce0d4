//===- Matmul.h - A matmul problem, checked and scheduled -------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_CORE_MATMUL_H
#define SPARSELT_RUNTIME_CORE_MATMUL_H

#include "Core/Invocation.h"
#include "Core/Scheduler.h"
#include "Formula/Formula.h"

namespace sparselt {

class Matmul {
public:
  /// Checks every rule that needs no kernel.
  explicit Matmul(const sparseltProblem &problem,
                  const Context &context = Context::getCurrent());

  int countSchedules() const { return choice.count; }
  const Schedule &getSchedule() const { return choice.actual; }

  /// Loads the kernel. Returns the workspace size for any pointers and alpha.
  size_t prepare() const;

  /// The kernels that `prepare` loads, which are all that `run` may need.
  std::vector<Signature> listKernels() const;

  void run(void *workspace, size_t workspaceBytes, Driver::Stream stream) const;

private:
  void describeFactors();
  void describeFixedEpilogue();
  void describeNamedOperands();
  /// Of an operand that is m x n.
  Operand describeResultLike(const sparseltMatrix &matrix, Use use) const;
  void schedule();
  MatmulShape getShape(bool withPointers) const;
  Invocation getInvocation(const Schedule &schedule, bool withPointers) const;
  template <typename Visit>
  void forEachKernel(Visit visit) const;
  bool isEmpty() const { return !problem.batch || !problem.m || !problem.n; }
  bool isPaired() const { return problem.flags & SPARSELT_PAIRED; }
  bool isGrouped() const { return problem.flags & SPARSELT_GROUPED; }
  bool needsProduct() const;

  Context context;
  const sparseltProblem &problem;
  std::array<Operand, kFirstNamed> operands;
  const EpilogueFormula *formula = nullptr;
  bool formulaReadsProduct = false;
  struct Named {
    Binding binding;
    /// Absent for a scalar.
    Operand operand;
  };
  std::vector<Named> named;
  bool isMaximum(const Named &one) const {
    return formula->variables[one.binding.variable].kind == Variable::Maximum;
  }
  ScheduleChoice choice;
};

/// How many schedules are listed, whichever one `problem` asks for.
int countSchedules(sparseltProblem problem);

/// The index of the fastest schedule that fits the workspace.
int searchSchedules(sparseltProblem problem, void *workspace,
                    size_t workspaceBytes, Driver::Stream stream,
                    int iterations);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_CORE_MATMUL_H
