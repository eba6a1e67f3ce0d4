//===- VectorInteger.cpp - Moves, integer arithmetic and bit operations ---===//

#include "Isa/LaneFunction.h"

#include "llvm/Support/MathExtras.h"

using namespace sparselt::sim;

static WithFlag<U32> withCarry(U64 wide) {
  return {U32(wide), wide >> 32 != 0};
}

static WithFlag<U32> saturatedWithCarry(I64 wide) {
  return {saturate<U32>(wide), wide >> 32 != 0};
}

static I64 signed24(I32 value) { return extractBits(value, 0, 24); }
static U64 unsigned24(U32 value) { return value & 0xFFFFFF; }
static U64 join(U32 high, U32 low) { return U64(high) << 32 | low; }

/// Selectors 0 to 7 pick a byte, 8 to 11 a sign, 12 gives 0 and the rest 0xFF.
static U32 permuteBytes(U64 bytes, U32 selectors) {
  U32 result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    U32 selector = selectors >> shift & 0xFF;
    U32 byte = selector == 12 ? 0 : 0xFF;
    if (selector < 8)
      byte = bytes >> 8 * selector & 0xFF;
    else if (selector < 12)
      byte = (bytes >> (16 * (selector - 8) + 15) & 1) * 0xFF;
    result |= byte << shift;
  }
  return result;
}

static U32 applyTruthTable(U32 a, U32 b, U32 c, unsigned table) {
  U32 result = 0;
  for (unsigned row = 0; row < 8; ++row)
    if (table >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

static U32 sumOfByteDifferences(U32 a, U32 b) {
  U32 sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += std::abs(I32(a >> shift & 0xFF) - I32(b >> shift & 0xFF));
  return sum;
}

static constexpr LaneRow moveRows[] = {
    {"v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32",
     [](U32 a) { return a; }},
    {"v_swap_b32", [](U32 a) { return a; }},
    {"v_mov_b16 v_swap_b16", [](U16 a) { return a; }},
    {"v_mov_b64", [](U64 a) { return a; }},
    {"v_pk_mov_b32", [](U32 a, U32) { return a; }},
    {"v_cndmask_b32", [](U32 a, U32 b, bool m) { return m ? b : a; }},
    {"v_cndmask_b16", [](U16 a, U16 b, bool m) { return m ? b : a; }},
};

static constexpr LaneRow laneIntegerRows[] = {
    {"v_add_u32 v_add_nc_u32", [](U32 a, U32 b) { return a + b; },
     [](U32 a, U32 b) { return saturate<U32>(I64(a) + b); }},
    {"v_sub_u32 v_sub_nc_u32", [](U32 a, U32 b) { return a - b; },
     [](U32 a, U32 b) { return saturate<U32>(I64(a) - b); }},
    {"v_subrev_u32 v_subrev_nc_u32", [](U32 a, U32 b) { return b - a; },
     [](U32 a, U32 b) { return saturate<U32>(I64(b) - a); }},
    {"v_add_i32 v_add_nc_i32", [](U32 a, U32 b) { return a + b; },
     [](I32 a, I32 b) { return saturate<I32>(I64(a) + b); }},
    {"v_sub_i32 v_sub_nc_i32", [](U32 a, U32 b) { return a - b; },
     [](I32 a, I32 b) { return saturate<I32>(I64(a) - b); }},
    {"v_add_co_u32", [](U32 a, U32 b) { return withCarry(U64(a) + b); },
     [](U32 a, U32 b) { return saturatedWithCarry(I64(a) + b); }},
    {"v_sub_co_u32", [](U32 a, U32 b) { return withCarry(U64(a) - b); },
     [](U32 a, U32 b) { return saturatedWithCarry(I64(a) - b); }},
    {"v_subrev_co_u32", [](U32 a, U32 b) { return withCarry(U64(b) - a); }},
    {"v_addc_co_u32 v_add_co_ci_u32",
     [](U32 a, U32 b, bool c) { return withCarry(U64(a) + b + c); }},
    {"v_subb_co_u32 v_sub_co_ci_u32",
     [](U32 a, U32 b, bool c) { return withCarry(U64(a) - b - c); }},
    {"v_subbrev_co_u32 v_subrev_co_ci_u32",
     [](U32 a, U32 b, bool c) { return withCarry(U64(b) - a - c); }},
    {"v_add3_u32", [](U32 a, U32 b, U32 c) { return a + b + c; }},
    {"v_xad_u32", [](U32 a, U32 b, U32 c) { return (a ^ b) + c; }},
    {"v_add_lshl_u32", [](U32 a, U32 b, U32 n) { return (a + b) << n % 32; }},
    {"v_lshl_add_u32", [](U32 a, U32 n, U32 c) { return (a << n % 32) + c; }},
    {"v_lshl_add_u64", [](U64 a, U32 n, U64 c) { return (a << n % 8) + c; }},
    {"v_sad_u32",
     [](U32 a, U32 b, U32 c) { return (a > b ? a - b : b - a) + c; }},
    {"v_sad_u8",
     [](U32 a, U32 b, U32 c) { return sumOfByteDifferences(a, b) + c; }},

    {"v_mul_lo_u32", [](U32 a, U32 b) { return a * b; }},
    {"v_mul_hi_u32", [](U32 a, U32 b) { return U32(U64(a) * b >> 32); }},
    {"v_mul_hi_i32", [](I32 a, I32 b) { return I32(I64(a) * b >> 32); }},
    {"v_mul_u32_u24",
     [](U32 a, U32 b) { return U32(unsigned24(a) * unsigned24(b)); }},
    {"v_mul_i32_i24",
     [](I32 a, I32 b) { return I32(signed24(a) * signed24(b)); }},
    {"v_mul_hi_u32_u24",
     [](U32 a, U32 b) { return U32(unsigned24(a) * unsigned24(b) >> 32); }},
    {"v_mul_hi_i32_i24",
     [](I32 a, I32 b) { return I32(signed24(a) * signed24(b) >> 32); }},
    {"v_mad_u32_u24",
     [](U32 a, U32 b, U32 c) {
       return U32(unsigned24(a) * unsigned24(b) + c);
     }},
    {"v_mad_i32_i24",
     [](I32 a, I32 b, I32 c) { return I32(signed24(a) * signed24(b) + c); }},
    {"v_mad_u32_u16", [](U16 a, U16 b, U32 c) { return U32(a) * b + c; }},
    {"v_mad_i32_i16", [](I16 a, I16 b, U32 c) { return U32(a * b) + c; }},
    {"v_mad_u64_u32 v_mad_co_u64_u32",
     [](U32 a, U32 b, U64 c) {
       U64 sum = U64(a) * b + c;
       return WithFlag<U64>{sum, sum < c};
     }},
    {"v_mad_i64_i32 v_mad_co_i64_i32",
     [](I32 a, I32 b, I64 c) {
       // The flag is bit 64 of the exact sum.
       __int128_t sum = __int128_t(I64(a) * b) + c;
       return WithFlag<I64>{I64(sum), sum < 0};
     }},

    {"v_add_u16 v_add_nc_u16", [](U16 a, U16 b) { return U16(a + b); },
     [](U16 a, U16 b) { return saturate<U16>(a + b); }},
    {"v_sub_u16 v_sub_nc_u16", [](U16 a, U16 b) { return U16(a - b); },
     [](U16 a, U16 b) { return saturate<U16>(a - b); }},
    {"v_subrev_u16", [](U16 a, U16 b) { return U16(b - a); },
     [](U16 a, U16 b) { return saturate<U16>(b - a); }},
    {"v_add_i16 v_add_nc_i16", [](I16 a, I16 b) { return I16(a + b); },
     [](I16 a, I16 b) { return saturate<I16>(a + b); }},
    {"v_sub_i16 v_sub_nc_i16", [](I16 a, I16 b) { return I16(a - b); },
     [](I16 a, I16 b) { return saturate<I16>(a - b); }},
    {"v_mul_lo_u16", [](U16 a, U16 b) { return U16(U32(a) * b); }},
    {"v_mad_u16 v_mad_i16 v_mad_legacy_u16 v_mad_legacy_i16",
     [](U16 a, U16 b, U16 c) { return U16(U32(a) * b + c); }},
};

/// The mnemonics lack their type.
template <typename T>
static constexpr LaneRow orderRows[] = {
    {"v_min", [](T a, T b) { return std::min(a, b); }},
    {"v_max", [](T a, T b) { return std::max(a, b); }},
    {"v_min3", [](T a, T b, T c) { return std::min(std::min(a, b), c); }},
    {"v_max3", [](T a, T b, T c) { return std::max(std::max(a, b), c); }},
    {"v_minmax", [](T a, T b, T c) { return std::max(std::min(a, b), c); }},
    {"v_maxmin", [](T a, T b, T c) { return std::min(std::max(a, b), c); }},
    {"v_med3",
     [](T a, T b, T c) {
       return std::max(std::min(a, b), std::min(std::max(a, b), c));
     }},
};

static constexpr LaneRow bitRows[] = {
    {"v_not_b32", [](U32 a) { return ~a; }},
    {"v_and_b32", [](U32 a, U32 b) { return a & b; }},
    {"v_or_b32", [](U32 a, U32 b) { return a | b; }},
    {"v_xor_b32", [](U32 a, U32 b) { return a ^ b; }},
    {"v_xnor_b32", [](U32 a, U32 b) { return ~(a ^ b); }},
    {"v_not_b16", [](U16 a) { return U16(~a); }},
    {"v_and_b16", [](U16 a, U16 b) { return U16(a & b); }},
    {"v_or_b16", [](U16 a, U16 b) { return U16(a | b); }},
    {"v_xor_b16", [](U16 a, U16 b) { return U16(a ^ b); }},
    {"v_or3_b32", [](U32 a, U32 b, U32 c) { return a | b | c; }},
    {"v_xor3_b32", [](U32 a, U32 b, U32 c) { return a ^ b ^ c; }},
    {"v_and_or_b32", [](U32 a, U32 b, U32 c) { return (a & b) | c; }},
    {"v_lshl_or_b32", [](U32 a, U32 n, U32 c) { return a << n % 32 | c; }},
    {"v_bitop3_b32",
     [](U32 a, U32 b, U32 c, LaneContext context) {
       return applyTruthTable(a, b, c, context.truthTable);
     }},
    {"v_bitop3_b16",
     [](U16 a, U16 b, U16 c, LaneContext context) {
       return U16(applyTruthTable(a, b, c, context.truthTable));
     }},

    {"v_lshlrev_b16", [](U16 n, U16 a) { return U16(a << n % 16); }},
    {"v_lshrrev_b16", [](U16 n, U16 a) { return U16(a >> n % 16); }},
    {"v_ashrrev_i16", [](U16 n, I16 a) { return I16(a >> n % 16); }},
    {"v_lshlrev_b32", [](U32 n, U32 a) { return a << n % 32; }},
    {"v_lshrrev_b32", [](U32 n, U32 a) { return a >> n % 32; }},
    {"v_ashrrev_i32", [](U32 n, I32 a) { return a >> n % 32; }},
    {"v_lshlrev_b64", [](U32 n, U64 a) { return a << n % 64; }},
    {"v_lshrrev_b64", [](U32 n, U64 a) { return a >> n % 64; }},
    {"v_ashrrev_i64", [](U32 n, I64 a) { return a >> n % 64; }},

    {"v_bfe_u32",
     [](U32 a, U32 at, U32 n) { return extractBits(a, at % 32, n % 32); }},
    {"v_bfe_i32",
     [](I32 a, U32 at, U32 n) { return extractBits(a, at % 32, n % 32); }},
    {"v_bfi_b32", [](U32 m, U32 a, U32 b) { return (m & a) | (~m & b); }},
    {"v_bfm_b32",
     [](U32 n, U32 at) { return U32(lowBits(n % 32) << at % 32); }},
    {"v_bfrev_b32", [](U32 a) { return llvm::reverseBits(a); }},
    {"v_alignbit_b32",
     [](U32 a, U32 b, U16 n) { return U32(join(a, b) >> n % 32); }},
    {"v_alignbyte_b32",
     [](U32 a, U32 b, U16 n) { return U32(join(a, b) >> n % 4 * 8); }},
    {"v_perm_b32",
     [](U32 a, U32 b, U32 s) { return permuteBytes(join(a, b), s); }},
    {"v_bcnt_u32_b32", [](U32 a, U32 b) { return std::popcount(a) + b; }},
    {"v_ffbl_b32 v_ctz_i32_b32", [](U32 a) { return firstOneFromLow(a); }},
    {"v_ffbh_u32 v_clz_i32_u32", [](U32 a) { return firstOneFromHigh(a); }},
    {"v_ffbh_i32 v_cls_i32", [](I32 a) { return firstChangeFromSign(a); }},
};

void sparselt::sim::addVectorInteger(OpcodeTable &table) {
  addLaneRows(table, laneIntegerRows);
  addLaneRows(table, bitRows);
  addLaneRows(table, moveRows);
  addLaneRows(table, orderRows<I16>, "_i16");
  addLaneRows(table, orderRows<U16>, "_u16");
  addLaneRows(table, orderRows<I32>, "_i32");
  addLaneRows(table, orderRows<U32>, "_u32");
}
