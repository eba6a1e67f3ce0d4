//===- Fusion.h - A matmul with a formula, and its check --------*- C++ -*-===//

#ifndef SPARSELT_TEST_SUPPORT_FUSION_H
#define SPARSELT_TEST_SUPPORT_FUSION_H

#include "test/Support/SparseLtRunner.h"

#include <functional>
#include <list>
#include <map>

namespace sparselt::test {

/// The numbers that a formula sees at one place, and those that it assigns.
using Names = std::map<std::string, double>;

struct Named {
  enum Kind { Scalar, One, PerRow, PerColumn, Full, Output, Maximum };

  std::string name;
  Kind kind;
  Format format = Format::F32;
  bool isBatched = false;
  Placement placement{.columnMajor = true};
};

struct Fusion {
  std::string formula;
  /// The same on the host.
  std::function<void(Names &)> compute;
  std::vector<Named> operands;

  Types types;
  int64_t batch = 1, m = 80, n = 48, k = 160;
  bool isPaired = false;
  /// If there are any, they stand for `batch`.
  std::vector<int32_t> counts;
  Placement a, b, d{.columnMajor = true};
  int splitK = 0;
  /// Relative to the result's magnitude, or to 1 if that is less.
  double tolerance = 1e-5;
  uint64_t seed = 1;
};

/// Sums are of small integers, and so exact.
class FusionRunner {
public:
  explicit FusionRunner(const Fusion &fusion);

  /// Runs the problem as it stands, and compares every result.
  void run();
  void launch(hipStream_t stream = nullptr);
  void check();

  /// Runs every `stride`th schedule of layers with these token counts.
  void runSchedules(std::initializer_list<int64_t> tokens, int stride = 1);

  void setCounts(const std::vector<int32_t> &counts);

  sparseltProblem problem;

private:
  struct Buffer {
    Buffer(Named named, const Matrix &host, Placement placement, Guard guard)
        : named(std::move(named)), host(host), device(host, placement, guard) {}

    Named named;
    Matrix host;
    DeviceMatrix device;
  };

  sparseltMatrix add(const Named &named);
  /// The batch whose weight a token meets, or -1.
  int64_t findWeight(int64_t batch, int64_t token) const;
  /// For each element of D; empty where no expert takes the token.
  std::vector<std::optional<Names>> computeAll() const;
  bool isClose(Format format, double found, double exact) const;

  Fusion fusion;
  Random random;
  Shape shape;
  int64_t weights;
  Matrix a, b;
  std::optional<DeviceMatrix> values, positions, dense, counts;
  std::list<Buffer> buffers;
  std::vector<sparseltOperand> operands;
  std::optional<Workspace> workspace;
  std::vector<std::optional<Names>> expected;
};

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_FUSION_H
