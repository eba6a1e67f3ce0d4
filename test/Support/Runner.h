//===- Runner.h - A case on the device, ready to launch ---------*- C++ -*-===//

#ifndef SPARSELT_TEST_SUPPORT_RUNNER_H
#define SPARSELT_TEST_SUPPORT_RUNNER_H

#include "test/Support/Case.h"

namespace sparselt::test {

/// Owns the operands and checks the result. A subclass makes one API's calls.
class Runner {
public:
  /// Compiles nothing yet.
  static std::unique_ptr<Runner> create(const Case &testCase, Matmul operands);
  static std::unique_ptr<Runner> create(const Case &testCase) {
    return create(testCase, drawOperands(testCase));
  }

  virtual ~Runner() = default;

  virtual int countSchedules() = 0;
  /// Chooses a schedule, and returns the size of the workspace that it needs.
  virtual size_t plan(int schedule) = 0;
  virtual std::string describeSchedule() = 0;
  virtual void launch(hipStream_t stream) = 0;
  /// Leaves the fastest schedule chosen, and returns its number.
  virtual int search(hipStream_t stream) = 0;

  /// The numbers of all schedules, the one with the least workspace first.
  std::vector<int> orderByWorkspace();
  /// Plans, and allocates the workspace.
  void prepare(int schedule = 0);
  /// Poisons the workspace, differently each time, and D unless it is also C.
  void reset();
  /// Waits, then checks the guards, the inputs, and D, which it returns.
  Matrix check();
  /// Resets, launches and checks.
  Matrix run(hipStream_t stream = nullptr);

  Case testCase;
  Matmul expected;
  /// For hipSPARSELt, `sparse` is the whole compressed buffer.
  std::optional<DeviceMatrix> sparse, positions, dense;
  std::optional<DeviceMatrix> c, d, alpha, beta, bias, gate;
  std::optional<Workspace> workspace;

protected:
  /// Uploads all but the sparse operand, whose form depends on the API.
  Runner(const Case &testCase, Matmul operands);

  const DeviceMatrix &getC() const { return testCase.cIsD ? *d : *c; }

private:
  int resets = 0;
};

/// The text of $SPARSELT_TEST_SCHEDULE, or null. It is forced on every case
/// that goes through sparselt.h.
const char *getForcedSchedule();

/// Runs the case with its schedule, and returns D. Returns nothing if the
/// forced schedule does not suit it, which skips the test.
std::optional<Matrix> expectRight(const Case &testCase, Matmul operands);
inline void expectRight(const Case &testCase) {
  expectRight(testCase, drawOperands(testCase));
}

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_RUNNER_H
