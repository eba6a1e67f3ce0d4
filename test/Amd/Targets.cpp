//===- Targets.cpp - The counts of docs/performance-amd.md ----------------===//

#include "Loop.h"
#include "test/Support/TestTable.h"

namespace sparselt::test {
namespace {

struct Limits {
  double otherPerMatrix, bytesPerKiloflop;
};

struct Problem {
  const char *name;
  Format format;
  bool isAlongM;
  int64_t k;
  Limits cdna3, cdna4, rdna4;

  Limits getLimits() const {
    Generation generation = getTarget().generation;
    if (generation == Generation::RDNA4)
      return rdna4;
    return generation == Generation::CDNA3 ? cdna3 : cdna4;
  }
};

constexpr Problem kProblems[] = {
    {"f16_tn",
     Format::F16,
     false,
     8960,
     {0.75, 6.11},
     {1.8, 6.11},
     {4.2, 6.35}},
    {"f16_nn", Format::F16, true, 12800, {1.2, 7.42}, {2, 6.11}, {5.2, 6.35}},
    {"i8_tn",
     Format::I8,
     false,
     16640,
     {0.85, 3.83},
     {1.8, 3.18},
     {2.5, 3.18}}};

void expectLargeLoop(const Problem &problem) {
  Case tile{.types = {problem.format},
            .a = {.columnMajor = problem.isAlongM},
            .d = {.columnMajor = true},
            .cIsD = true};
  Schedule schedule = rank(tile, 10240, 10240, problem.k).front();
  SCOPED_TRACE(toString(schedule));
  tile.m = schedule.tileM;
  tile.n = schedule.tileN;
  LoopCounts loop = countLoop(tile, schedule);

  double flops = 2.0 * tile.m * tile.n * schedule.tileK / schedule.getWaves();
  Limits limits = problem.getLimits();
  EXPECT_LE(loop.other / loop.matrix, limits.otherPerMatrix);
  EXPECT_LE(1000 * loop.loadedBytes / flops, limits.bytesPerKiloflop);
  EXPECT_LE(loop.codeBytes, 32U << 10);
  EXPECT_GE(loop.stepsAhead, 1);
  // Nothing is gathered by element.
  EXPECT_GE(loop.loadedBytes / loop.loads / getTarget().waveSize, 8);
}

void expectDecodingLoop() {
  Case tile{.n = 16, .cIsD = true};
  Schedule schedule = rank(tile, 14336, 8, 4096).front();
  SCOPED_TRACE(toString(schedule));
  tile.m = schedule.tileM;
  LoopCounts loop = countLoop(tile, schedule);
  EXPECT_LE(loop.other / loop.matrix,
            getTarget().generation == Generation::CDNA3 ? 6 : 8);
  EXPECT_LE(loop.codeBytes, 8U << 10);

  // Each byte of the weight is loaded once, and each token once in a workgroup.
  double weightBytes = tile.m * schedule.tileK * (1 + 1.0 / 8);
  double tokenBytes = tile.n * schedule.tileK * 2;
  EXPECT_EQ(loop.loadedBytes * schedule.getWaves(), weightBytes + tokenBytes);
}

TEST_TABLE(Targets) {
  for (const Problem &problem : kProblems)
    table.add(problem.name, [&] { expectLargeLoop(problem); });
  table.add("decoding", expectDecodingLoop);
}

} // namespace
} // namespace sparselt::test
