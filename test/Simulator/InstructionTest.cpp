//===- InstructionTest.cpp - Forms that C++ does not easily produce -------===//

#include "Harness.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>

using Instructions = SimulatorTest;

/// What v2, v3 and v4 hold at first: four bytes that name register and lane.
static U32 start(unsigned reg, unsigned lane) {
  return 0x80C04000 + reg * 0x10000 + lane * 0x101;
}
static U32 v2(unsigned lane) { return start(2, lane); }
static U32 v3(unsigned lane) { return start(3, lane); }
static U32 v4(unsigned lane) { return start(4, lane); }

/// Writes v3 and v4 to LDS as 8 bytes per lane, at the address in v5.
#define FILL_LDS "v_lshlrev_b32 v5, 3, v0; ds_write2_b32 v5, v3, v4 offset1:1;"

static const struct {
  Archs archs;
  const char *body;
  /// What v2 must hold afterwards.
  U32 (*expected)(unsigned lane);
} cases[] = {
    {AllArchs, "v_mov_b32 v2, v63", [](unsigned) { return 0x7FFF7FFFU; }},
    {AllArchs, "ds_read_b32 v2, v1", [](unsigned) { return 0x7FFF7FFFU; }},
    {AllArchs, "v_swap_b32 v3, v2", v3},
    {Cdna,
     "v_accvgpr_write_b32 a3, v3; v_accvgpr_mov_b32 a9, a3; v_accvgpr_read_b32 "
     "v2, a9",
     v3},
    {AllArchs,
     "v_mov_b32 v3, 0x40003C00; v_dot2_f32_f16 v2, v3, v3, -1.0; s_nop 3",
     [](unsigned) { return 0x40800000U; }},
    // v_swap_b16 v3.h, v2.l, which the assembler knows only in true16 mode.
    {Rdna, ".long 0x7F06CD02",
     [](unsigned l) { return (v2(l) & 0xFFFF0000) | v3(l) >> 16; }},
    {Rdna, "v_dual_mov_b32 v3, v4 :: v_dual_mov_b32 v2, v3", v3},
    {Cdna, "v_pk_mov_b32 v[2:3], v[2:3], v[4:5] op_sel:[1,0]", v3},
    {AllArchs, "v_mbcnt_lo_u32_b32 v2, -1, 0; v_mbcnt_hi_u32_b32 v2, -1, v2",
     [](unsigned l) { return l; }},
    {AllArchs, "v_readlane_b32 s10, v3, 7; v_writelane_b32 v2, s10, 9",
     [](unsigned l) { return l == 9 ? v3(7) : v2(l); }},
    {AllArchs,
     "v_mul_f32 v2, 0.5, 0.5 mul:2; v_add_f32 v2, v2, 4.0 clamp div:2",
     [](unsigned) { return 0x3F800000U; }},

    {AllArchs, "v_mov_b32_dpp v2, v3 quad_perm:[1,0,3,2]",
     [](unsigned l) { return v3(l ^ 1); }},
    {AllArchs, "v_mov_b32_dpp v2, v3 row_shr:2",
     [](unsigned l) { return l % 16 < 2 ? v2(l) : v3(l - 2); }},
    {AllArchs, "v_or_b32_dpp v2, v3, v0 row_shl:1 row_mask:1 bound_ctrl:1",
     [](unsigned l) { return l > 15    ? v2(l)
                             : l == 15 ? l
                                       : v3(l + 1) | l; }},
    {Cdna, "v_mov_b32_dpp v2, v3 row_bcast:31 row_mask:0xC",
     [](unsigned l) { return l < 32 ? v2(l) : v3(31); }},
    {Rdna, "v_mov_b32_dpp v2, v3 dpp8:[7,6,5,4,3,2,1,0]",
     [](unsigned l) { return v3(l ^ 7); }},
    {Rdna, "s_mov_b32 s10, 0x76543210; v_permlanex16_b32 v2, v3, s10, s10",
     [](unsigned l) { return v3((l ^ 16) & ~8); }},
    {Gfx950, "v_permlane32_swap_b32 v2, v3",
     [](unsigned l) { return l < 32 ? v2(l) : v3(l - 32); }},
    {Gfx950, "v_permlane16_swap_b32 v3, v2",
     [](unsigned l) { return l & 16 ? v2(l) : v3(l + 16); }},
    {AllArchs, "ds_bpermute_b32 v2, v1, v3 offset:12",
     [](unsigned l) { return v3((l + 3) % waveSize()); }},
    {AllArchs, "ds_permute_b32 v2, v1, v3 offset:12",
     [](unsigned l) { return v3((l - 3) % waveSize()); }},
    {AllArchs, "ds_swizzle_b32 v2, v3 offset:swizzle(SWAP,4)",
     [](unsigned l) { return v3(l ^ 4); }},

    {Cdna, "v_add_u16 v2, v3, 1",
     [](unsigned l) { return (v3(l) + 1) & 0xFFFF; }},
    {Rdna, "v_add_nc_u16 v2, v3, 0 op_sel:[0,0,1]",
     [](unsigned l) { return v3(l) << 16 | (v2(l) & 0xFFFF); }},
    {AllArchs, "v_mad_u16 v2, v3, 1, 0 op_sel:[1,0,0,0]",
     [](unsigned l) { return (v2(l) & 0xFFFF0000) | v3(l) >> 16; }},
    {Cdna,
     "v_mov_b32_sdwa v2, sext(v3) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE "
     "src0_sel:BYTE_3",
     [](unsigned l) { return 0xFF800000 | (v2(l) & 0xFFFF); }},
    {Cdna,
     "v_mov_b32_sdwa v2, v3 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT "
     "src0_sel:BYTE_2",
     [](unsigned) { return 0xFFFFC300; }},

    {AllArchs, "buffer_load_short_d16_hi v2, v1, s[4:7], s8 offen offset:768",
     [](unsigned l) {
       return v3(l) << 16 | (runsOn(Cdna) ? 0 : v2(l) & 0xFFFF);
     }},
    {AllArchs, "global_load_sbyte v2, v1, s[4:5] offset:770",
     [](unsigned) { return 0xFFFFFFC3; }},
    {AllArchs,
     "s_mov_b32 s6, 778; buffer_load_dwordx2 v[6:7], v1, s[4:7], s8 offen "
     "offset:768; wait_loads 0; v_add3_u32 v2, v6, v7, 0; s_mov_b32 s6, 12800",
     [](unsigned l) { return l == 0   ? v3(0) + v3(1)
                             : l == 1 ? v3(1)
                                      : 0; }},
    {AllArchs,
     "s_mov_b32 s6, 6; v_mov_b32 v6, 1; v_mov_b32 v7, 2; buffer_store_dwordx2 "
     "v[6:7], v1, s[4:7], s8 offen; s_mov_b32 s6, 12800; global_load_dword v2, "
     "v1, s[4:5]",
     [](unsigned l) { return U32(l == 0); }},
    {Cdna,
     "s_mov_b32 m0, 16; s_nop 0; buffer_load_dword v1, s[4:7], s8 offen "
     "offset:768 lds; wait_loads 0; ds_read_b32 v2, v1 offset:784",
     v3},
    {Gfx950,
     "s_mov_b32 m0, 0; v_lshlrev_b32 v5, 4, v0; global_load_lds_dwordx4 v5, "
     "s[4:5]; wait_loads 0; ds_read_b32 v2, v1 offset:768",
     v3},
    {AllArchs,
     "ds_write2st64_b32 v1, v3, v4 offset0:1 offset1:3; ds_read_b32 v2, v1 "
     "offset:768",
     v4},
    {AllArchs, FILL_LDS "ds_write_b16_d16_hi v5, v4; ds_read_u16 v2, v5",
     [](unsigned l) { return v4(l) >> 16; }},
    {Gfx950, FILL_LDS "ds_read_b64_tr_b16 v[2:3], v5",
     [](unsigned l) {
       auto element = [&](unsigned n) {
         return start(3 + l % 4 / 2, l / 16 * 16 + l / 4 % 4 + 4 * n) >>
                    l % 2 * 16 &
                0xFFFF;
       };
       return element(0) | element(1) << 16;
     }},
    {Gfx950,
     FILL_LDS
     "ds_read_b64_tr_b8 v[2:3], v5; wait_lds 0; v_lshrrev_b32 v2, 24, v3",
     [](unsigned l) {
       return start(3 + l % 8 / 4, l / 16 * 16 + l / 8 % 2 + 14) >> l % 4 * 8 &
              0xFF;
     }},
    {Cdna,
     "v_mov_b32 v6, v4; v_and_b32 v7, 0xFFFFFFFE, v3; global_atomic_cmpswap "
     "v1, v[6:7], s[4:5] offset:768; global_atomic_swap v2, v1, v0, s[4:5] "
     "offset:768 sc0",
     [](unsigned l) { return l % 2 ? v3(l) : v4(l); }},
    {Rdna,
     "global_atomic_swap_b32 v2, v1, v0, s[4:5] offset:768 th:TH_ATOMIC_RETURN",
     v3},

    {Gfx950,
     "v_mov_b32 v3, 0x3800; v_cvt_scalef32_f32_fp8 v2, v3, 4.0 op_sel:[1,0,0]",
     [](unsigned) { return 0x40800000U; }},
    {Gfx950, "v_cvt_scalef32_pk_fp8_f32 v2, 4.0, 2.0, 2.0 op_sel:[0,0,0,1]",
     [](unsigned l) { return 0x38400000 | (v2(l) & 0xFFFF); }},
};

TEST_F(Instructions, GiveTheirResults) {
  for (const auto &[archs, body, expected] : cases) {
    if (!runsOn(archs))
      continue;
    SCOPED_TRACE(body);
    Registers registers(body);
    for (unsigned reg : {2, 3, 4})
      for (unsigned lane = 0; lane < 64; ++lane)
        registers(reg, lane) = start(reg, lane);
    ASSERT_TRUE(registers.run());
    for (unsigned lane = 0; lane < waveSize(); ++lane)
      if (registers(2, lane) != expected(lane)) {
        EXPECT_EQ(registers(2, lane), expected(lane)) << "in lane " << lane;
        break;
      }
  }
}

TEST_F(Instructions, FlushDenormalsOnRequest) {
  for (U32 mode : {0, 3}) {
    Registers registers((runsOn(Cdna)
                             ? "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), " +
                                   std::to_string(mode)
                             : "s_denorm_mode " + std::to_string(12 + mode)) +
                        "; v_add_f32 v2, 1, 2");
    ASSERT_TRUE(registers.run());
    EXPECT_EQ(registers(2, 0), mode ? 3U : 0U);
  }
}

/// Every code, and values at and around every rounding boundary.
static void checkFloat8(const std::string &name,
                        const llvm::fltSemantics &format) {
  using llvm::APFloat;
  auto decode = [&](U32 code) {
    return APFloat(format, llvm::APInt(8, code)).convertToFloat();
  };
  auto isSame = [](F32 x, F32 y) {
    return toCell(x) == toCell(y) || (std::isnan(x) && std::isnan(y));
  };
  Registers registers("v_cvt_f32_" + name + " v2, v3; v_cvt_pk_" + name +
                      "_f32 v4, v5, v5");
  for (F32 factor :
       {1.0F, 1.0625F, 1.0626F, 1.124F, 1.125F, 0.5F, 0.75F, 1.036F, 1e9F})
    for (U32 base = 0; base < 256; base += waveSize()) {
      for (U32 lane = 0; lane < waveSize(); ++lane) {
        registers(3, lane) = base + lane;
        registers(4, lane) = 0xABCD0000;
        registers(5, lane) = toCell(decode(base + lane) * factor);
      }
      ASSERT_TRUE(registers.run());
      for (U32 lane = 0; lane < waveSize(); ++lane) {
        ASSERT_PRED2(isSame, fromCell<F32>(registers(2, lane)),
                     decode(base + lane));
        APFloat expected(decode(base + lane) * factor);
        bool losesInfo;
        expected.convert(format, APFloat::rmNearestTiesToEven, &losesInfo);
        ASSERT_EQ(registers(4, lane) >> 16, 0xABCDU);
        ASSERT_PRED2(isSame, decode(registers(4, lane) & 0xFF),
                     expected.convertToFloat())
            << "from " << fromCell<F32>(registers(5, lane));
      }
    }
}

TEST_F(Instructions, ConvertTheTargetsFloat8) {
  using llvm::APFloat;
  checkFloat8("fp8", runsOn(Gfx942) ? APFloat::Float8E4M3FNUZ()
                                    : APFloat::Float8E4M3FN());
  checkFloat8("bf8", runsOn(Gfx942) ? APFloat::Float8E5M2FNUZ()
                                    : APFloat::Float8E5M2());
}
