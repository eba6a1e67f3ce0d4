//===- Choices.cpp - What the cost model offers for real layers -----------===//

#include "Loop.h"
#include "sparselt/Model/Route.h"
#include "test/Support/TestTable.h"

#include <algorithm>
#include <set>

namespace sparselt::test {
namespace {

struct Layer {
  int64_t rows, k;
};

/// Of Mistral-7B, Llama-2-7B, Qwen2.5-7B, Llama-2-70B and a Qwen3-30B expert.
constexpr Layer kLayers[] = {
    {6144, 4096},  {4096, 4096},  {28672, 4096}, {4096, 14336}, {12288, 4096},
    {22016, 4096}, {4096, 11008}, {4608, 3584},  {3584, 3584},  {37888, 3584},
    {3584, 18944}, {10240, 8192}, {8192, 8192},  {57344, 8192}, {8192, 28672},
    {1536, 2048},  {2048, 768}};

int64_t ceilDiv(int64_t lhs, int64_t rhs) { return (lhs + rhs - 1) / rhs; }

void expectFullChip(const Case &like, Layer layer) {
  Schedule schedule = rank(like, layer.rows, 16, layer.k).front();
  SCOPED_TRACE(toString(schedule));
  int64_t steps = ceilDiv(layer.k, schedule.tileK);
  int64_t busyParts = ceilDiv(steps, ceilDiv(steps, schedule.splitK));
  int unitCus = getTarget().generation == Generation::RDNA4 ? 2 : 1;
  EXPECT_GE(ceilDiv(layer.rows, schedule.tileM) * busyParts,
            0.9 * unitCus * getComputeUnits());
  EXPECT_EQ(getRoute(getTarget(), schedule, Factor::Values, {}).kind,
            Route::Streamed);
}

void expectFewKernels(const Case &like, Layer layer) {
  std::set<std::string> kernels;
  for (int64_t tokens = 8; tokens <= 8192; tokens += tokens < 512 ? 8 : 64)
    kernels.insert(toString(rank(like, layer.rows, tokens, layer.k).front()));
  EXPECT_LE(kernels.size(), 20U);
}

void expectAlternatives(const Case &like, Layer layer) {
  for (int64_t tokens : {16, 256, 8192}) {
    std::vector<Schedule> schedules = rank(like, layer.rows, tokens, layer.k);
    std::set<std::array<int, 4>> tiles;
    for (const Schedule &one : schedules)
      tiles.insert({one.tileM, one.tileN, one.wavesM, one.wavesN});
    EXPECT_GE(tiles.size(), 5U) << tokens;
    EXPECT_FALSE(std::ranges::all_of(schedules, needsWorkspace)) << tokens;
  }
}

TEST_TABLE(Choices) {
  auto add = [&](const char *name, auto expect) {
    table.add(name, [=] {
      for (Format format : {Format::F16, Format::I8})
        for (Layer layer : kLayers) {
          SCOPED_TRACE(join(getName(format), layer.rows, layer.k));
          expect(Case{.types = {format}}, layer);
        }
    });
  };
  add("decoding_fills_the_chip", expectFullChip);
  add("few_kernels_serve_all_token_counts", expectFewKernels);
  // The parts of K that suit a short, deep weight change most with the tokens.
  table.add("few_kernels_serve_a_deep_weight",
            [] { expectFewKernels({}, {1664, 11392}); });
  add("alternatives_differ", expectAlternatives);

  table.add("fewer_units_split_less", [] {
    MatmulShape shape{.input = ElementType::F16, .m = 2048, .n = 16, .k = 8192};
    auto countGroups = [&](int units) {
      Schedule best = rankSchedules(getTarget(), units, shape).front();
      return shape.m / best.tileM * best.splitK;
    };
    EXPECT_LT(countGroups(getComputeUnits() / 8),
              countGroups(getComputeUnits()));
  });

  table.add("the_worst_operands_have_a_schedule", [] {
    for (ElementType type : {ElementType::F16, ElementType::I8})
      for (bool transposed : {false, true}) {
        MatmulShape::Operand worst{transposed, getBytes(type), getBytes(type),
                                   false};
        MatmulShape shape{.input = type,
                          .m = 1,
                          .n = 8191,
                          .k = 8,
                          .values = worst,
                          .positions = {false, 1, 1, false},
                          .dense = worst};
        EXPECT_FALSE(rankSchedules(getTarget(), 1, shape).empty());
      }
  });
}

} // namespace
} // namespace sparselt::test
