//===- VectorDot.cpp - Dot products within a lane -------------------------===//
//
// LLVM forms these from sums of narrow products.
//
//===----------------------------------------------------------------------===//

#include "Isa/LaneFunction.h"

using namespace sparselt::sim;

template <unsigned Bits>
static I64 element(U32 packed, unsigned shift, bool isSigned) {
  return isSigned ? I64(extractBits<I32>(packed, shift, Bits))
                  : I64(extractBits<U32>(packed, shift, Bits));
}

/// Bits 0 and 1 of `signs` say whether `a` and `b` are signed.
template <unsigned Bits>
static U32 dot(U32 a, U32 b, U32 sum, unsigned signs) {
  for (unsigned shift = 0; shift < 32; shift += Bits)
    sum +=
        element<Bits>(a, shift, signs & 1) * element<Bits>(b, shift, signs & 2);
  return sum;
}

static F64 widen(F16 value) { return value; }
static F64 widen(BF16 value) { return value.toFloat(); }

template <typename T>
static F32 floatDot(U32 a, U32 b, F32 sum) {
  auto product = [&](unsigned shift) {
    return widen(fromBits<T>(a >> shift)) * widen(fromBits<T>(b >> shift));
  };
  return F32(product(0) + product(16) + sum);
}

static constexpr LaneRow dotRows[] = {
    {"v_dot2_u32_u16", [](U32 a, U32 b, U32 c) { return dot<16>(a, b, c, 0); }},
    {"v_dot2_i32_i16 v_dot2c_i32_i16",
     [](U32 a, U32 b, U32 c) { return dot<16>(a, b, c, 3); }},
    {"v_dot4_u32_u8", [](U32 a, U32 b, U32 c) { return dot<8>(a, b, c, 0); }},
    {"v_dot4_i32_i8 v_dot4c_i32_i8",
     [](U32 a, U32 b, U32 c) { return dot<8>(a, b, c, 3); }},
    {"v_dot4_i32_iu8",
     [](U32 a, U32 b, U32 c, LaneContext context) {
       return dot<8>(a, b, c, context.signedSources);
     }},
    {"v_dot2_f32_f16 v_dot2c_f32_f16 v_dot2acc_f32_f16",
     [](U32 a, U32 b, F32 c) { return floatDot<F16>(a, b, c); }},
    {"v_dot2_f32_bf16 v_dot2c_f32_bf16 v_dot2acc_f32_bf16",
     [](U32 a, U32 b, F32 c) { return floatDot<BF16>(a, b, c); }},
};

void sparselt::sim::addVectorDot(OpcodeTable &table) {
  addLaneRows(table, dotRows);
}
