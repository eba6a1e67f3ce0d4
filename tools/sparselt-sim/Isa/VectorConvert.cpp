//===- VectorConvert.cpp - Conversions and packing ------------------------===//

#include "Isa/LaneFunction.h"

using namespace sparselt::sim;

static constexpr LaneRow laneConversionRows[] = {
    {"v_cvt_f32_i32", [](I32 a) { return F32(a); }},
    {"v_cvt_f32_u32", [](U32 a) { return F32(a); }},
    {"v_cvt_f64_i32", [](I32 a) { return F64(a); }},
    {"v_cvt_f64_u32", [](U32 a) { return F64(a); }},
    {"v_cvt_f16_i16", [](I16 a) { return F16(a); }},
    {"v_cvt_f16_u16", [](U16 a) { return F16(a); }},
    {"v_cvt_f32_ubyte0", [](U32 a) { return F32(U8(a)); }},
    {"v_cvt_f32_ubyte1", [](U32 a) { return F32(U8(a >> 8)); }},
    {"v_cvt_f32_ubyte2", [](U32 a) { return F32(U8(a >> 16)); }},
    {"v_cvt_f32_ubyte3", [](U32 a) { return F32(U8(a >> 24)); }},

    {"v_cvt_i32_f32", [](F32 a) { return toInteger<I32>(a); }},
    {"v_cvt_u32_f32", [](F32 a) { return toInteger<U32>(a); }},
    {"v_cvt_i32_f64", [](F64 a) { return toInteger<I32>(a); }},
    {"v_cvt_u32_f64", [](F64 a) { return toInteger<U32>(a); }},
    {"v_cvt_i16_f16", [](F16 a) { return toInteger<I16>(a); }},
    {"v_cvt_u16_f16", [](F16 a) { return toInteger<U16>(a); }},
    {"v_cvt_flr_i32_f32 v_cvt_floor_i32_f32",
     [](F32 a) { return toInteger<I32>(std::floor(a)); }},
    {"v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32",
     [](F32 a) { return toInteger<I32>(std::floor(a + 0.5)); }},
    {"v_cvt_i32_i16", [](I16 a) { return I32(a); }},
    {"v_cvt_u32_u16", [](U16 a) { return U32(a); }},

    {"v_cvt_f32_f16", [](F16 a) { return F32(a); }},
    {"v_cvt_f16_f32", [](F32 a) { return F16(a); }},
    {"v_cvt_f64_f32", [](F32 a) { return F64(a); }},
    {"v_cvt_f32_f64", [](F64 a) { return F32(a); }},
    {"v_cvt_f32_bf16", [](BF16 a) { return a.toFloat(); }},

    {"v_pack_b32_f16", [](F16 a, F16 b) { return pack(a, b); }},
    {"v_cvt_pk_f16_f32", [](F32 a, F32 b) { return pack(F16(a), F16(b)); }},
    {"v_cvt_pk_bf16_f32",
     [](F32 a, F32 b) { return pack(BF16::round(a), BF16::round(b)); }},
    {"v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32",
     [](F32 a, F32 b) {
       return pack(toHalfTowardsZero(a), toHalfTowardsZero(b));
     }},
    {"v_cvt_pk_i16_i32",
     [](I32 a, I32 b) { return pack(saturate<I16>(a), saturate<I16>(b)); }},
    {"v_cvt_pk_u16_u32",
     [](U32 a, U32 b) { return pack(saturate<U16>(a), saturate<U16>(b)); }},
    {"v_cvt_pk_i16_f32",
     [](F32 a, F32 b) { return pack(toInteger<I16>(a), toInteger<I16>(b)); }},
    {"v_cvt_pk_u16_f32",
     [](F32 a, F32 b) { return pack(toInteger<U16>(a), toInteger<U16>(b)); }},
    {"v_cvt_pk_u8_f32",
     [](F32 a, U32 byte, U32 old) {
       U32 value = toInteger<U8>(std::nearbyint(a)), shift = byte % 4 * 8;
       return (old & ~(0xFFU << shift)) | value << shift;
     }},
    {"v_sat_pk_u8_i16",
     [](U32 a) {
       return U16(pack(saturate<U8>(I16(a)), saturate<U8>(I16(a >> 16))));
     }},
    {"v_ashr_pk_i8_i32",
     [](I32 a, I32 b, U32 n) {
       return U16(
           pack(saturate<int8_t>(a >> n % 32), saturate<int8_t>(b >> n % 32)));
     }},
    {"v_ashr_pk_u8_i32",
     [](I32 a, I32 b, U32 n) {
       return U16(pack(saturate<U8>(a >> n % 32), saturate<U8>(b >> n % 32)));
     }},
};

namespace {
/// The conversions of one 8-bit format. gfx950's scaled forms use only the
/// exponent of their scale: they divide on the way in, and multiply on the way
/// out.
template <Float8Format::Kind Kind>
struct Float8 {
  static F64 factor(F32 scale) {
    int exponent = toBits(scale) >> 23 & 0xFF;
    return exponent == 0xFF ? NAN : std::ldexp(1.0, exponent - 127);
  }
  static F32 decode(LaneContext context, U8 bits, F32 scale = 1) {
    return F32(context.float8[Kind]->decode(bits) * factor(scale));
  }
  static U64 decodePair(LaneContext context, U16 bits, F32 scale = 1) {
    return U64(toBits(decode(context, bits >> 8, scale))) << 32 |
           toBits(decode(context, bits, scale));
  }
  static U16 encodePair(LaneContext context, F32 a, F32 b, F32 scale = 1) {
    const Float8Format &format = *context.float8[Kind];
    return pack(format.encode(a / factor(scale)),
                format.encode(b / factor(scale)));
  }
};
} // namespace

/// The mnemonics lack their ending, "_fp8" or "_bf8".
template <typename F>
static constexpr LaneRow fromFloat8Rows[] = {
    {"v_cvt_f32", [](U8 a, LaneContext c) { return F::decode(c, a); }},
    {"v_cvt_pk_f32", [](U16 a, LaneContext c) { return F::decodePair(c, a); }},
    {"v_cvt_scalef32_f32",
     [](U8 a, F32 s, LaneContext c) { return F::decode(c, a, s); }},
    {"v_cvt_scalef32_f16",
     [](U8 a, F32 s, LaneContext c) { return F16(F::decode(c, a, s)); }},
    {"v_cvt_scalef32_pk_f32",
     [](U16 a, F32 s, LaneContext c) { return F::decodePair(c, a, s); }},
    {"v_cvt_scalef32_pk_f16",
     [](U16 a, F32 s, LaneContext c) {
       return pack(F16(F::decode(c, a, s)), F16(F::decode(c, a >> 8, s)));
     }},
    {"v_cvt_scalef32_pk_bf16",
     [](U16 a, F32 s, LaneContext c) {
       return pack(BF16::round(F::decode(c, a, s)),
                   BF16::round(F::decode(c, a >> 8, s)));
     }},
};

/// The mnemonics of each of these lack the format and the source type.
template <typename F>
static constexpr LaneRow f32ToFloat8Rows[] = {
    {"v_cvt_pk",
     [](F32 a, F32 b, LaneContext c) { return F::encodePair(c, a, b); }},
    {"v_cvt_scalef32_pk",
     [](F32 a, F32 b, F32 s, LaneContext c) {
       return F::encodePair(c, a, b, s);
     }},
};
template <typename F>
static constexpr LaneRow f16ToFloat8Rows[] = {
    {"v_cvt_scalef32_pk",
     [](U32 a, F32 s, LaneContext c) {
       return F::encodePair(c, fromBits<F16>(a), fromBits<F16>(a >> 16), s);
     }},
};
template <typename F>
static constexpr LaneRow bf16ToFloat8Rows[] = {
    {"v_cvt_scalef32_pk",
     [](U32 a, F32 s, LaneContext c) {
       return F::encodePair(c, fromBits<BF16>(a).toFloat(),
                            fromBits<BF16>(a >> 16).toFloat(), s);
     }},
};

template <Float8Format::Kind Kind>
static void addFloat8Rows(OpcodeTable &table, const std::string &format) {
  addLaneRows(table, fromFloat8Rows<Float8<Kind>>, format);
  addLaneRows(table, f32ToFloat8Rows<Float8<Kind>>, format + "_f32");
  addLaneRows(table, f16ToFloat8Rows<Float8<Kind>>, format + "_f16");
  addLaneRows(table, bf16ToFloat8Rows<Float8<Kind>>, format + "_bf16");
}

void sparselt::sim::addVectorConvert(OpcodeTable &table) {
  addLaneRows(table, laneConversionRows);
  addFloat8Rows<Float8Format::E4M3>(table, "_fp8");
  addFloat8Rows<Float8Format::E5M2>(table, "_bf8");
}
