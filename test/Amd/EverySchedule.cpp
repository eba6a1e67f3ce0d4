//===- EverySchedule.cpp - What holds for all that can be chosen ----------===//
//
// Every schedule runs with operands that are contiguous along k. The other
// variants take turns, unless $SPARSELT_TEST_ALL_VARIANTS is set.
//
//===----------------------------------------------------------------------===//

#include "Loop.h"
#include "test/Support/TestTable.h"

#include <algorithm>
#include <map>

namespace sparselt::test {
namespace {

/// All that some problem is offered, without regard to the parts of K.
std::map<std::string, Schedule> collectSchedules(const Case &like) {
  std::map<std::string, Schedule> schedules;
  for (int64_t m : {16, 256, 4096, 28672})
    for (int64_t n : {1, 32, 64, 128, 256, 1024, 8192})
      for (int64_t k : {64, 512, 8192})
        for (Schedule schedule : rank(like, m, n, k)) {
          schedule.splitK = 1;
          std::string name = toString(schedule);
          std::ranges::replace(name, '/', '_');
          schedules.emplace(name, schedule);
        }
  return schedules;
}

void expectCleanLoop(Case tile, const Schedule &schedule) {
  tile.m = schedule.tileM;
  tile.n = schedule.tileN;
  LoopCounts loop = countLoop(tile, schedule);
  EXPECT_EQ(loop.conflictCycles, 0);
  EXPECT_EQ(loop.accumulatorMoves, 0);

  // Sums in ordinary registers would be copied by ordinary instructions. Those
  // may serve only the addresses in shared memory, and transpositions.
  constexpr double kMaxForAddresses = 24;
  double loadedWords = loop.loadedBytes / getTarget().waveSize / 4;
  bool transposes = tile.a.columnMajor || tile.b.columnMajor;
  int perWord = transposes ? 3 - getBytes(tile.types.input) : 0;
  EXPECT_LE(loop.valu, kMaxForAddresses + perWord * loadedWords);
}

/// Ragged tiles, a part of K that is short, and every operand of an epilogue.
void expectRightWithEverything(Case testCase, Schedule schedule, int parts) {
  schedule.splitK = parts;
  testCase.m = schedule.tileM + 1;
  testCase.n = schedule.tileN - 1;
  testCase.k = 768;
  testCase.beta = 1;
  testCase.alphaVector = testCase.bias = Per::Row;
  testCase.betaVector = Per::Column;
  testCase.activation = {Activation::Kind::Gelu, 1};
  testCase.gate = Format::F32;
  testCase.d.columnMajor = parts > 1;
  runForced(testCase, schedule, {"interleaved"});
}

TEST_TABLE(EverySchedule) {
  constexpr int kTurns = 12;
  bool runsAll = std::getenv("SPARSELT_TEST_ALL_VARIANTS");
  for (Types types :
       {Types{Format::F16}, Types{getByteFormat(), Format::BF16}}) {
    int turn = 0;
    auto addAll = [&](const char *variant, const Case &like, int period,
                      auto test) {
      int count = turn++;
      for (const auto &[name, schedule] : collectSchedules(like))
        if (count++ % period == 0 || runsAll)
          table.add(join(variant, name), [=] { test(like, schedule); });
    };
    Case plain{.types = types, .d = {.columnMajor = true}};
    addAll("along_k", plain, 1, expectCleanLoop);

    Case alongM = plain, alongN = plain;
    alongM.a.columnMajor = alongN.b.columnMajor = true;
    addAll("along_m", alongM, kTurns, expectCleanLoop);
    addAll("along_n", alongN, kTurns, expectCleanLoop);
    for (int parts : {1, 2})
      addAll(parts == 1 ? "ragged" : "split", plain, kTurns,
             [=](const Case &like, const Schedule &schedule) {
               expectRightWithEverything(like, schedule, parts);
             });
  }
}

} // namespace
} // namespace sparselt::test
