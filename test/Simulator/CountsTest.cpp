//===- CountsTest.cpp - Instructions, bytes and bank conflicts ------------===//

#include "Harness.h"

using Counts = SimulatorTest;

static sparseltSimCounts count(const std::string &body,
                               unsigned workgroups = 1) {
  launch(assemble(body), {workgroups, waveSize(), nullptr, 32768},
         allocate<U8>(1024).data());
  EXPECT_TRUE(finishes());
  return lastCounts();
}

TEST_F(Counts, SumOverAllWaves) {
  // Enough work for several host threads.
  constexpr U64 waves = 100, trips = 1000;
  sparseltSimCounts counts =
      count("s_mov_b32 s10, 1000; loop: s_sub_u32 s10, s10, 1; s_cmp_eq_u32 "
            "s10, 0; s_cbranch_scc0 loop;"
            "buffer_load_dwordx2 v[2:3], v1, s[4:7], s8 offen offset:1016;"
            "ds_write_b16 v1, v0; ds_read_b32 v4, v1; barrier; s_nop 3;"
            "s_mov_b64 exec, 7; global_store_byte v1, v0, s[4:5]",
            waves);
  EXPECT_EQ(counts.workgroups, waves);
  EXPECT_EQ(counts.waves, waves);
  const sparseltSimInstructionCounts &classes = counts.instructions;
  EXPECT_EQ(classes.salu, waves * (5 + 2 * trips));
  EXPECT_EQ(classes.branch, waves * trips);
  for (U64 once : {classes.valu, classes.scalarLoad, classes.globalLoad,
                   classes.globalStore, classes.ldsRead, classes.ldsWrite,
                   classes.wait, classes.nop, classes.other})
    EXPECT_EQ(once, waves);
  EXPECT_EQ(classes.barrier, waves * (runsOn(Cdna) ? 1 : 2));
  EXPECT_EQ(counts.totalInstructions,
            classes.salu + classes.branch + classes.barrier + 9 * waves);
  EXPECT_EQ(counts.globalBytesRead, waves * (8 + 4));
  EXPECT_EQ(counts.globalBytesWritten, waves * 3);
  EXPECT_EQ(counts.ldsBytesRead, waves * waveSize() * 4);
  EXPECT_EQ(counts.ldsBytesWritten, waves * waveSize() * 2);
  EXPECT_EQ(counts.vgprs, 64U);
  EXPECT_EQ(counts.agprs, 16U);
  EXPECT_EQ(counts.ldsBytes, 32768U);
  EXPECT_EQ(count("s_nop 0").codeBytes + 4,
            count("s_nop 0; s_nop 0").codeBytes);
}

TEST_F(Counts, BankConflicts) {
  // The fragment read of a 16-row tile with rows of 128 bytes: v2 is the row,
  // and v3 the 16-byte chunk.
  const std::string fragment = "v_and_b32 v2, 15, v0; v_lshrrev_b32 v3, 4, v0;";
  const std::string read = "v_lshlrev_b32 v2, 7, v2; v_lshl_add_u32 v2, v3, 4, "
                           "v2; ds_read_b128 v[4:7], v2";
  const struct {
    std::string body;
    U64 gfx942, gfx950, rdna;
  } cases[] = {
      {"v_mov_b32 v2, 0; ds_read_b32 v3, v2", 0, 0, 0},
      {"v_lshlrev_b32 v2, 3, v0; ds_read_b32 v3, v2", 2, 1, 1},
      {"v_lshlrev_b32 v2, 7, v0; ds_read_b32 v3, v2", 62, 31, 31},
      {"v_lshlrev_b32 v2, 4, v0; ds_read_b128 v[4:7], v2", 0, 0, 0},
      {fragment + read, 8 * 3, 4 * 3, 4 * 7},
      {fragment + "v_and_b32 v4, 7, v0; v_xor_b32 v3, v3, v4;" + read, 0, 0, 0},
  };
  for (const auto &[body, gfx942, gfx950, rdna] : cases) {
    sparseltSimCounts counts = count(body);
    EXPECT_EQ(counts.ldsReadConflictCycles, runsOn(Gfx942)   ? gfx942
                                            : runsOn(Gfx950) ? gfx950
                                                             : rdna)
        << body;
    EXPECT_EQ(counts.ldsWriteConflictCycles, 0U);
  }
  EXPECT_EQ(count("v_lshlrev_b32 v2, 5, v0; ds_write_b128 v2, v[4:7]")
                .ldsWriteConflictCycles,
            waveSize() / 8);
}
