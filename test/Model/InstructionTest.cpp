//===- InstructionTest.cpp - The table of sparse instructions -------------===//

#include "sparselt/Model/Instruction.h"
#include "Places.h"

#include <fstream>
#include <gmock/gmock.h>
#include <regex>

using namespace sparselt;

namespace {

TEST(Instruction, LayoutsFillTheShapesOfTheirOperands) {
  for (const Instruction &instruction : getInstructions()) {
    SCOPED_TRACE(instruction.name);
    int m = instruction.m, n = instruction.n, k = instruction.k;
    int bytes = instruction.getPositionBytes() * instruction.getNumSets();
    EXPECT_EQ(instruction.values.getAtomShape(), (Coord{m, k / 2}));
    EXPECT_EQ(instruction.positions.getAtomShape(), (Coord{m, bytes}));
    EXPECT_EQ(instruction.dense.getAtomShape(), (Coord{n, k}));
    EXPECT_EQ(instruction.accumulator.getAtomShape(), (Coord{m, n}));
    for (const Layout &layout : {instruction.values, instruction.positions,
                                 instruction.dense, instruction.accumulator})
      EXPECT_TRUE(fillsAtom(layout));
    EXPECT_EQ(instruction.positions.getNumElements(), 4) << "one register";
  }
}

TEST(Instruction, IsFoundByItsName) {
  for (const Instruction &instruction : getInstructions())
    EXPECT_EQ(lookupInstruction(instruction.name), &instruction);
  EXPECT_EQ(lookupInstruction("smfmac"), nullptr);
}

/// A lane, and the lowest bit counted from the start of an operand's registers.
struct Cell {
  int lane, bit;
};

/// Holds a row of the table to the output of AMD's Matrix Instruction
/// Calculator, whose cells are `vR{L}` or `vR{L}.[hi:lo]`.
struct AmdTables
    : testing::TestWithParam<std::pair<const char *, const char *>> {
  void SetUp() override {
    if (!folder)
      GTEST_SKIP() << "SPARSELT_LAYOUT_TABLES is not set";
  }

  template <typename Check>
  void forEachCell(const std::string &operand, Coord shape, Check check) {
    std::string path =
        std::string(folder) + '/' + GetParam().second + '.' + operand + ".csv";
    std::ifstream file(path);
    std::regex pattern(R"(v(\d+)\{(\d+)\}(?:\.\[\d+:(\d+)\])?)");
    std::string line;
    ASSERT_TRUE(std::getline(file, line)) << "cannot read " << path;
    Coord at;
    for (; std::getline(file, line); ++at.row) {
      at.col = 0;
      for (std::sregex_iterator match(line.begin(), line.end(), pattern), end;
           match != end; ++match, ++at.col) {
        SCOPED_TRACE(testing::Message() << operand << at);
        int low = (*match)[3].matched ? std::stoi(match->str(3)) : 0;
        check(at, Cell{.lane = std::stoi(match->str(2)),
                       .bit = 32 * std::stoi(match->str(1)) + low});
      }
    }
    EXPECT_EQ(at, shape);
  }

  const char *folder = std::getenv("SPARSELT_LAYOUT_TABLES");
  const Instruction &instruction = *lookupInstruction(GetParam().first);
  int bits = 8 * instruction.elementBytes;
};

/// The four k of a group share a cell, which holds both of its values.
TEST_P(AmdTables, Values) {
  forEachCell("A", {instruction.m, instruction.k}, [&](Coord at, Cell cell) {
    for (int kept : {0, 1})
      EXPECT_EQ(instruction.values.at(cell.lane, cell.bit / bits + kept),
                (Coord{at.row, at.col / 4 * 2 + kept}));
  });
}

TEST_P(AmdTables, Positions) {
  for (int set : {0, 1})
    forEachCell("idx" + std::to_string(set), {instruction.m, instruction.k},
                [&](Coord at, Cell cell) {
                  int k = set * instruction.k + at.col;
                  EXPECT_EQ(instruction.positions.at(cell.lane, cell.bit / 8),
                            (Coord{at.row, k / 8}));
                  EXPECT_EQ(cell.bit % 8, k & 4) << "the nibble";
                });
}

TEST_P(AmdTables, Dense) {
  forEachCell("B", {instruction.k, instruction.n}, [&](Coord at, Cell cell) {
    EXPECT_EQ(instruction.dense.at(cell.lane, cell.bit / bits),
              (Coord{at.col, at.row}));
  });
}

TEST_P(AmdTables, Accumulator) {
  forEachCell("D", {instruction.m, instruction.n}, [&](Coord at, Cell cell) {
    EXPECT_EQ(instruction.accumulator.at(cell.lane, cell.bit / 32), at);
  });
}

constexpr AmdTables::ParamType kTables[] = {
    {"smfmac_16x16x32_b16", "gfx942.v_smfmac_f32_16x16x32_f16"},
    {"smfmac_32x32x16_b16", "gfx942.v_smfmac_f32_32x32x16_f16"},
    {"smfmac_16x16x64_b8", "gfx942.v_smfmac_i32_16x16x64_i8"},
    {"smfmac_32x32x32_b8", "gfx942.v_smfmac_i32_32x32x32_i8"},
    {"swmmac_16x16x32_b16", "gfx1201-w32.v_swmmac_f32_16x16x32_f16"},
    {"swmmac_16x16x32_b8", "gfx1201-w32.v_swmmac_i32_16x16x32_iu8"}};

INSTANTIATE_TEST_SUITE_P(Instruction, AmdTables, testing::ValuesIn(kTables),
                         [](const auto &info) { return info.param.first; });

} // namespace
