//===- CheckTest.cpp - Each check fires, and spares a correct twin --------===//

#include "Harness.h"

/// A kernel that is correct with `good` in place of the '$' in its body, and
/// faults with `bad`. It runs with 1024 bytes of memory and 4096 of LDS.
struct Twins {
  const char *name;
  Archs archs;
  const char *fault;
  std::string body, good, bad;
  unsigned waves = 1;
};

std::ostream &operator<<(std::ostream &stream, const Twins &twins) {
  return stream << twins.name;
}

class Check : public SimulatorTest,
              public testing::WithParamInterface<Twins> {};
using Descriptor = SimulatorTest;

static void run(hipFunction_t function, unsigned waves = 1) {
  ASSERT_EQ(launch(function, {1, waves * waveSize(), nullptr, 4096},
                   allocate<U8>(1024).data()),
            hipSuccess);
}

static void expectFault(const std::string &kind) {
  EXPECT_NE(hipDeviceSynchronize(), hipSuccess);
  std::string report = sparseltSimLastFault();
  EXPECT_TRUE(report.starts_with(kind + ": ")) << report;
  EXPECT_TRUE(report.contains("in kernel test")) << report;
}

TEST_P(Check, FiresOnlyOnTheFaultyTwin) {
  const Twins &twins = GetParam();
  auto build = [&](const std::string &text) {
    return assemble(
        std::string(twins.body).replace(twins.body.find('$'), 1, text));
  };
  hipFunction_t good = build(twins.good);
  for (const char *order : waveOrders) {
    sparseltSimSetWaveOrder(order);
    run(good, twins.waves);
    ASSERT_TRUE(finishes()) << order;
  }
  for (const char *order : std::span(waveOrders, twins.waves > 1 ? 4 : 1)) {
    SCOPED_TRACE(order);
    hipDeviceReset();
    sparseltSimSetWaveOrder(order);
    run(build(twins.bad), twins.waves);
    expectFault(twins.fault);
  }
}

static std::vector<Twins> twinsForThisArch() {
  const std::string load2 = "global_load_dword v2, v1, s[4:5];";
  const std::string load3 = "global_load_dword v3, v1, s[4:5];";
  const std::string toLds =
      "s_mov_b32 m0, 0; s_nop 0; global_load_lds_dword v1, s[4:5];";
  // v2 becomes the address of a thread in the other wave.
  const std::string exchange =
      "v_xor_b32 v2, " + std::to_string(4 * waveSize()) + ", v1;";
  const std::string positions = "v_mov_b32 v2, 0x44444444; s_nop 1;";
  const std::string small =
      "v_smfmac_f32_16x16x32_f16 v[16:19], v[4:5], v[8:11], v2;";
  const std::string large =
      "v_smfmac_f32_32x32x16_f16 v[16:31], v[4:5], v[8:11], v2;";
  const std::string swmmac =
      "v_swmmac_f32_16x16x32_f16 v[16:23], v[4:7], v[8:15], v2;";
  const std::string matrix = runsOn(Cdna) ? small : swmmac;

  std::vector<Twins> all = {
      {"UnknownOpcode", AllArchs, "unknown-opcode", "$ v2, v0, v0, v0",
       "v_add3_u32", "v_lerp_u8"},
      {"NoInstruction", AllArchs, "unknown-opcode", ".long $", "0xBF800000",
       "0xFFFFFFFF"},
      {"ReservedSdwa", Cdna, "unknown-opcode", ".long 0x7E0402F9, $", "0x60600",
       "0x70600"},
      {"UnknownModifier", AllArchs, "unknown-modifier",
       "buffer_load_dword v2, v1, s[4:7], s8 $", "offen", "idxen"},
      {"JumpOutside", AllArchs, "control-flow", "s_branch $", "0", "100"},
      {"Scratch", AllArchs, "scratch", "$", load2,
       "scratch_load_dword v2, v1, off"},
      {"Vgpr", AllArchs, "undeclared-register", "v_mov_b32 $, 0", "v63", "v64"},
      {"Agpr", Cdna, "undeclared-register", "v_accvgpr_write_b32 $, 0", "a15",
       "a16"},
      {"Sgpr", Cdna, "undeclared-register", "s_mov_b32 $, 0", "s31", "s40"},

      {"ReadPastTheEnd", AllArchs, "out-of-bounds", "v_mov_b32 v1, $;" + load2,
       "1020", "1021"},
      {"WriteBeforeTheStart", AllArchs, "out-of-bounds",
       "global_store_byte v1, v0, s[4:5] offset:$", "0", "-1"},
      {"WriteToArguments", AllArchs, "out-of-bounds",
       "v_mov_b32 v1, 0; global_store_byte v1, v0, $", "s[4:5]", "s[0:1]"},
      {"ScalarPastTheEnd", AllArchs, "out-of-bounds",
       "s_load_dwordx2 s[10:11], s[4:5], $", "1016", "1020"},
      {"BufferLargerThanAllocation", AllArchs, "out-of-bounds",
       "s_mov_b32 s6, $; buffer_load_dword v2, v1, s[4:7], s8 offen "
       "offset:1000",
       "1024", "1028"},
      {"BufferBound", AllArchs, "ambiguous-buffer-bound",
       "s_mov_b32 s8, $; buffer_load_dword v2, v1, s[4:7], s8 offen", "768",
       "1000"},
      {"BufferStride", AllArchs, "unsupported-mode",
       "s_or_b32 s5, s5, $; buffer_load_dword v2, v1, s[4:7], s8 offen", "0",
       "0x40000"},
      {"LdsRange", AllArchs, "lds-out-of-range",
       "v_mov_b32 v1, $; ds_read_b64 v[2:3], v1", "4088", "4089"},
      {"ScalarAlignment", AllArchs, "misaligned", "s_load_dword s10, s[4:5], $",
       "4", "2"},
      {"AtomicAlignment", AllArchs, "misaligned",
       "global_atomic_add v1, v0, s[4:5] offset:$", "4", "2"},
      {"TransposeAlignment", Gfx950, "misaligned",
       "v_lshlrev_b32 v1, 3, v0; ds_read_b64_tr_b16 v[2:3], v1 offset:$", "8",
       "4"},

      {"ReadBeforeWait", AllArchs, "missing-wait",
       load2 + load3 + "wait_loads 1; v_mov_b32 v4, $", "v2", "v3"},
      {"WriteBeforeWait", AllArchs, "missing-wait", load2 + "$", load2,
       "v_mov_b32 v2, 0"},
      {"WriteFromAnotherQueue", AllArchs, "missing-wait",
       load2 + "ds_read_b32 $, v1", "v3", "v2"},
      {"WrongCounter", AllArchs, "missing-wait",
       "ds_read_b32 v2, v1; $ 0; v_mov_b32 v3, v2", "wait_lds", "wait_loads"},
      {"ScalarsAreUnordered", AllArchs, "missing-wait",
       "s_load_dword s10, s[4:5], 0; s_load_dword s11, s[4:5], 4; wait_scalar "
       "$; s_mov_b32 s12, s10",
       "0", "1"},
      {"StoresCountAsLoads", Cdna, "missing-wait",
       load2 +
           "global_store_dword v1, v0, s[4:5]; wait_loads $; v_mov_b32 v3, v2",
       "1", "2"},
      {"StoresCountApart", Rdna, "missing-wait",
       load2 +
           "global_store_dword v1, v0, s[4:5]; wait_loads $; v_mov_b32 v3, v2",
       "0", "1"},
      {"LdsBeforeWait", Cdna, "missing-wait",
       toLds + "ds_read_b32 v2, v1 offset:$", "256", "252"},

      {"NoBarrier", AllArchs, "lds-race",
       exchange + "ds_write_b32 v1, v0; wait_lds 0; $; ds_read_b32 v3, v2",
       "barrier", "", 2},
      {"WriteNotRetired", AllArchs, "lds-race",
       exchange + "ds_write_b32 v1, v0; $; ds_read_b32 v3, v2",
       "wait_lds 0; barrier", "barrier; wait_lds 0", 2},
      {"ReadNotRetired", AllArchs, "lds-race",
       exchange + "ds_read_b32 v3, v2; $; barrier; ds_write_b32 v1, v0",
       "wait_lds 0", "", 2},
      {"SameByte", AllArchs, "lds-race",
       exchange + "ds_write_b8 v1, v0; ds_write_b8 v2, v0 offset:$", "1", "0",
       2},
      {"LoadToLdsNotRetired", Cdna, "lds-race",
       "v_readfirstlane_b32 s10, v0; s_cmp_eq_u32 s10, 0; s_cbranch_scc0 "
       "reader;" +
           toLds +
           "$ 0; barrier; barrier; s_endpgm; reader: barrier; ds_read_b32 v2, "
           "v0",
       "wait_loads", "wait_lds", 2},
      {"AccessAfterSignal", Rdna, "lds-race",
       exchange + "$; s_barrier_wait -1; ds_read_b32 v3, v2",
       "ds_write_b32 v1, v0; wait_lds 0; s_barrier_signal -1",
       "s_barrier_signal -1; ds_write_b32 v1, v0; wait_lds 0", 2},

      {"EqualPositions", AllArchs, "illegal-positions",
       "v_mov_b32 v2, $; s_nop 1;" + matrix, "0xD9C8", "0xD9A8"},
      {"FallingPositions", AllArchs, "illegal-positions",
       "v_mov_b32 v2, $; s_nop 1;" + matrix, "0xEEE4", "0xEEE1"},
      {"PartialExec", AllArchs, "partial-exec",
       positions + "s_mov_b32 exec_lo, $;" + matrix, "-1", "-2"},

      {"ValuThenMatrix", Cdna, "hazard",
       positions + "v_mov_b32 v9, 0; s_nop $;" + small, "1", "0"},
      {"ExecThenMatrix", Cdna, "hazard",
       positions + "v_cmpx_eq_u32 vcc, v0, v0; s_nop $;" + small, "3", "2"},
      {"OverlappingResults", Cdna, "hazard",
       positions + small + small + "s_nop $;" + large, "4", "3"},
      {"OverlappingLargeResults", Cdna, "hazard",
       positions + large + "s_nop $;" + small, "8", "7"},
      {"ResultRead", Gfx942, "hazard",
       positions + small + "s_nop $; v_mov_b32 v3, v19", "6", "5"},
      {"ResultReadLater", Gfx950, "hazard",
       positions + small + "s_nop $; v_mov_b32 v3, v19", "7", "6"},
      {"ResultOverwritten", Gfx942, "hazard",
       positions + small + "s_nop $; v_mov_b32 v16, 0", "6", "5"},
      {"LargeResultStored", Gfx942, "hazard",
       positions + large + "s_nop $; ds_write_b32 v1, v31", "10", "9"},
      {"ResultAsInput", Rdna, "hazard",
       positions + swmmac +
           "$; v_swmmac_f32_16x16x32_f16 v[24:31], v[16:19], v[8:15], v2",
       "v_nop", "s_nop 7"},
      {"M0ThenLoadToLds", Cdna, "hazard",
       "s_mov_b32 m0, 0; $; global_load_lds_dword v1, s[4:5]", "s_nop 0", ""},
      {"WideStoreData", Cdna, "hazard",
       "buffer_store_dwordx4 v[4:7], v1, s[4:7], s8 offen; $; v_mov_b32 v7, 0",
       "s_nop 0", ""},
      {"PackedFma", Gfx950, "hazard",
       "v_pk_fma_f32 v[2:3], v[4:5], v[6:7], v[8:9] op_sel:$", "[1,0,0]",
       "[0,1,0]"},
  };
  std::erase_if(all, [](const Twins &twins) { return !runsOn(twins.archs); });
  return all;
}

INSTANTIATE_TEST_SUITE_P(, Check, testing::ValuesIn(twinsForThisArch()),
                         testing::PrintToStringParamName());

TEST_F(Descriptor, ScratchIsPrivateToEachLane) {
  auto words = allocate<U32>(64);
  hipFunction_t kernel =
      assemble("s_mov_b32 s9, 8; v_mov_b32 v3, 4; scratch_store_dword off, v0, "
               "s9 offset:4; "
               "scratch_load_dword v2, v3, off offset:8; wait_loads 0; "
               "global_store_dword v1, v2, s[4:5]",
               ".amdhsa_private_segment_fixed_size 16");
  launch(kernel, {.threads = 64}, words.data());
  ASSERT_TRUE(finishes());
  for (U32 lane = 0; lane < words.size(); ++lane)
    EXPECT_EQ(words[lane], lane);
  EXPECT_EQ(lastCounts().scratchBytes, 16U);
}

TEST_F(Descriptor, HugeScratchIsAFault) {
  run(assemble("", ".amdhsa_private_segment_fixed_size 1000000"));
  expectFault("scratch");
}

TEST_F(Descriptor, OtherRoundingIsAFault) {
  run(assemble("", ".amdhsa_float_round_mode_32 3"));
  expectFault("unsupported-mode");
}
