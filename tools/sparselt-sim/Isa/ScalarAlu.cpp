//===- ScalarAlu.cpp - Scalar arithmetic, logic and comparisons -----------===//
//
// A row's lambda takes the sources as they are written, then SCC if it uses it.
// Sources that are not written are the destination's old value.
//
//===----------------------------------------------------------------------===//

#include "Isa/Opcodes.h"
#include "Machine/Wave.h"

#include "llvm/Support/MathExtras.h"

using namespace sparselt::sim;

namespace {
using Scc = bool &;
using Sources = std::array<U64, 3>;

/// A lambda, and the operand types that its signature implies.
struct ScalarFunction {
  template <typename Lambda>
  constexpr ScalarFunction(Lambda) : ScalarFunction(&Lambda::operator()) {}

  template <typename Lambda, typename Result, typename... Parameters>
  constexpr ScalarFunction(Result (Lambda::*)(Parameters...) const)
      : types{ValueType::of<Parameters>()...},
        hasResult(!std::is_void_v<Result>) {
    call = [](const Sources &sources, Scc scc) {
      return invoke<Lambda, Result, Parameters...>(
          sources, scc, std::index_sequence_for<Parameters...>());
    };
  }

  template <typename T, size_t Index>
  static T argument(const Sources &sources, Scc scc) {
    if constexpr (std::is_same_v<T, Scc>)
      return scc;
    else
      return fromBits<T>(sources[Index]);
  }

  template <typename Lambda, typename Result, typename... Parameters,
            size_t... Indices>
  static U64 invoke(const Sources &sources, Scc scc,
                    std::index_sequence<Indices...>) {
    if constexpr (std::is_void_v<Result>) {
      Lambda()(argument<Parameters, Indices>(sources, scc)...);
      return 0;
    } else {
      return toBits(Lambda()(argument<Parameters, Indices>(sources, scc)...));
    }
  }

  U64 (*call)(const Sources &, Scc) = nullptr;
  std::array<ValueType, 3> types;
  bool hasResult;
};

struct ScalarRow {
  const char *mnemonics;
  ScalarFunction function;
};

class ScalarAlu : public Instruction {
public:
  ScalarAlu(Decoder &decoder, ScalarFunction function, bool setsSccIfNonZero)
      : Instruction(InstructionClass::Salu), call(function.call),
        setsSccIfNonZero(setsSccIfNonZero) {
    if (function.hasResult)
      result = decoder.writeScalar();
    for (unsigned i = 0; i < sources.size() && function.types[i].bits; ++i)
      sources[i] = decoder.operandsLeft()
                       ? decoder.readScalar(function.types[i])
                       : decoder.alsoRead(result);
  }

  void execute(Wave &wave) const override {
    U64 value = call({wave.readScalar(sources[0]), wave.readScalar(sources[1]),
                      wave.readScalar(sources[2])},
                     wave.scc);
    wave.writeScalar(result, value);
    if (setsSccIfNonZero)
      wave.scc = value != 0;
  }

private:
  decltype(ScalarFunction::call) call;
  bool setsSccIfNonZero;
  Operand result;
  std::array<Operand, 3> sources;
};

using BitwiseFunction = U64 (*)(U64, U64);

/// Serves both widths; the destination's size masks the result.
class Bitwise : public Instruction {
public:
  Bitwise(Decoder &decoder, BitwiseFunction function, U8 bits, bool savesExec)
      : Instruction(InstructionClass::Salu), function(function),
        mask(lowBits(bits)), result(decoder.writeScalar()),
        left(decoder.readScalar({ValueType::Unsigned, bits})) {
    if (savesExec) {
      saved = result;
      right = result = decoder.alsoWrite({{reg::exec, U16(bits / 32)}});
    } else {
      right = decoder.readScalar({ValueType::Unsigned, bits});
    }
  }

  void execute(Wave &wave) const override {
    U64 old = wave.readScalar(right);
    U64 value = function(wave.readScalar(left), old) & mask;
    wave.writeScalar(saved, old);
    wave.writeScalar(result, value);
    wave.scc = value != 0;
  }

private:
  BitwiseFunction function;
  U64 mask;
  Operand result, left, right, saved;
};
} // namespace

static U32 withCarry(U64 wide, Scc scc) {
  scc = wide >> 32 != 0;
  return wide;
}

static I32 withOverflow(I64 wide, Scc scc) {
  scc = wide != I32(wide);
  return wide;
}

template <typename T>
static T choose(bool first, T a, T b, Scc scc) {
  scc = first;
  return first ? a : b;
}

/// `field` has the offset in its low half and the width in its high half.
template <typename T>
static T extractField(T value, U32 field) {
  return extractBits(value, field % (8 * sizeof(T)), field >> 16 & 0x7F);
}

static constexpr struct {
  const char *stems;
  BitwiseFunction function;
} bitwiseRows[] = {
    {"and", [](U64 a, U64 b) { return a & b; }},
    {"or", [](U64 a, U64 b) { return a | b; }},
    {"xor", [](U64 a, U64 b) { return a ^ b; }},
    {"nand", [](U64 a, U64 b) { return ~(a & b); }},
    {"nor", [](U64 a, U64 b) { return ~(a | b); }},
    {"xnor", [](U64 a, U64 b) { return ~(a ^ b); }},
    {"andn1 and_not0", [](U64 a, U64 b) { return ~a & b; }},
    {"andn2 and_not1", [](U64 a, U64 b) { return a & ~b; }},
    {"orn1 or_not0", [](U64 a, U64 b) { return ~a | b; }},
    {"orn2 or_not1", [](U64 a, U64 b) { return a | ~b; }},
};

/// These set SCC if their result is not zero.
static constexpr ScalarRow nonZeroRows[] = {
    {"s_not_b32", [](U32 a) { return ~a; }},
    {"s_not_b64", [](U64 a) { return ~a; }},
    {"s_lshl_b32", [](U32 a, U32 n) { return a << n % 32; }},
    {"s_lshl_b64", [](U64 a, U32 n) { return a << n % 64; }},
    {"s_lshr_b32", [](U32 a, U32 n) { return a >> n % 32; }},
    {"s_lshr_b64", [](U64 a, U32 n) { return a >> n % 64; }},
    {"s_ashr_i32", [](I32 a, U32 n) { return a >> n % 32; }},
    {"s_ashr_i64", [](I64 a, U32 n) { return a >> n % 64; }},
    {"s_bfe_u32", [](U32 a, U32 field) { return extractField(a, field); }},
    {"s_bfe_i32", [](I32 a, U32 field) { return extractField(a, field); }},
    {"s_bfe_u64", [](U64 a, U32 field) { return extractField(a, field); }},
    {"s_bfe_i64", [](I64 a, U32 field) { return extractField(a, field); }},
    {"s_abs_i32", [](I32 a) { return U32(std::abs(I64(a))); }},
    {"s_absdiff_i32",
     [](U32 a, U32 b) { return U32(std::abs(I64(I32(a - b)))); }},
    {"s_bcnt0_i32_b32", [](U32 a) { return std::popcount(~a); }},
    {"s_bcnt0_i32_b64", [](U64 a) { return std::popcount(~a); }},
    {"s_bcnt1_i32_b32", [](U32 a) { return std::popcount(a); }},
    {"s_bcnt1_i32_b64", [](U64 a) { return std::popcount(a); }},
};

static constexpr ScalarRow integerRows[] = {
    {"s_mov_b32", [](U32 a) { return a; }},
    {"s_mov_b64", [](U64 a) { return a; }},
    {"s_movk_i32 s_sext_i32_i16", [](I16 a) { return I32(a); }},
    {"s_sext_i32_i8", [](U32 a) { return extractBits<I32>(a, 0, 8); }},
    {"s_cselect_b32 s_cmov_b32",
     [](U32 a, U32 b, Scc scc) { return scc ? a : b; }},
    {"s_cselect_b64 s_cmov_b64",
     [](U64 a, U64 b, Scc scc) { return scc ? a : b; }},
    {"s_cmovk_i32", [](I16 k, I32 d, Scc scc) { return scc ? k : d; }},

    {"s_add_u32 s_add_co_u32",
     [](U32 a, U32 b, Scc scc) { return withCarry(U64(a) + b, scc); }},
    {"s_sub_u32 s_sub_co_u32",
     [](U32 a, U32 b, Scc scc) { return withCarry(U64(a) - b, scc); }},
    {"s_addc_u32 s_add_co_ci_u32",
     [](U32 a, U32 b, Scc scc) { return withCarry(U64(a) + b + scc, scc); }},
    {"s_subb_u32 s_sub_co_ci_u32",
     [](U32 a, U32 b, Scc scc) { return withCarry(U64(a) - b - scc, scc); }},
    {"s_add_i32 s_add_co_i32",
     [](I32 a, I32 b, Scc scc) { return withOverflow(I64(a) + b, scc); }},
    {"s_sub_i32 s_sub_co_i32",
     [](I32 a, I32 b, Scc scc) { return withOverflow(I64(a) - b, scc); }},
    {"s_addk_i32 s_addk_co_i32",
     [](I16 k, I32 d, Scc scc) { return withOverflow(I64(d) + k, scc); }},
    {"s_lshl1_add_u32",
     [](U32 a, U32 b, Scc scc) { return withCarry(U64(a) * 2 + b, scc); }},
    {"s_lshl2_add_u32",
     [](U32 a, U32 b, Scc scc) { return withCarry(U64(a) * 4 + b, scc); }},
    {"s_lshl3_add_u32",
     [](U32 a, U32 b, Scc scc) { return withCarry(U64(a) * 8 + b, scc); }},
    {"s_lshl4_add_u32",
     [](U32 a, U32 b, Scc scc) { return withCarry(U64(a) * 16 + b, scc); }},
    {"s_add_nc_u64", [](U64 a, U64 b) { return a + b; }},
    {"s_sub_nc_u64", [](U64 a, U64 b) { return a - b; }},
    {"s_mul_i32", [](U32 a, U32 b) { return a * b; }},
    {"s_mulk_i32", [](I16 k, U32 d) { return d * U32(k); }},
    {"s_mul_u64", [](U64 a, U64 b) { return a * b; }},
    {"s_mul_hi_u32", [](U32 a, U32 b) { return U32(U64(a) * b >> 32); }},
    {"s_mul_hi_i32", [](I32 a, I32 b) { return I32(I64(a) * b >> 32); }},
    {"s_min_i32",
     [](I32 a, I32 b, Scc scc) { return choose(a < b, a, b, scc); }},
    {"s_min_u32",
     [](U32 a, U32 b, Scc scc) { return choose(a < b, a, b, scc); }},
    {"s_max_i32",
     [](I32 a, I32 b, Scc scc) { return choose(a > b, a, b, scc); }},
    {"s_max_u32",
     [](U32 a, U32 b, Scc scc) { return choose(a > b, a, b, scc); }},

    {"s_bfm_b32",
     [](U32 n, U32 at) { return U32(lowBits(n % 32) << at % 32); }},
    {"s_bfm_b64", [](U32 n, U32 at) { return lowBits(n % 64) << at % 64; }},
    {"s_brev_b32", [](U32 a) { return llvm::reverseBits(a); }},
    {"s_brev_b64", [](U64 a) { return llvm::reverseBits(a); }},
    {"s_bitset0_b32", [](U32 n, U32 d) { return d & ~(1U << n % 32); }},
    {"s_bitset1_b32", [](U32 n, U32 d) { return d | 1U << n % 32; }},
    {"s_bitset0_b64", [](U32 n, U64 d) { return d & ~(U64(1) << n % 64); }},
    {"s_bitset1_b64", [](U32 n, U64 d) { return d | U64(1) << n % 64; }},
    {"s_ff1_i32_b32 s_ctz_i32_b32", [](U32 a) { return firstOneFromLow(a); }},
    {"s_ff1_i32_b64 s_ctz_i32_b64", [](U64 a) { return firstOneFromLow(a); }},
    {"s_flbit_i32_b32 s_clz_i32_u32",
     [](U32 a) { return firstOneFromHigh(a); }},
    {"s_flbit_i32_b64 s_clz_i32_u64",
     [](U64 a) { return firstOneFromHigh(a); }},
    {"s_flbit_i32 s_cls_i32", [](I32 a) { return firstChangeFromSign(a); }},
    {"s_flbit_i32_i64 s_cls_i32_i64",
     [](I64 a) { return firstChangeFromSign(a); }},
    {"s_pack_ll_b32_b16", [](U32 a, U32 b) { return pack<U16>(a, b); }},
    {"s_pack_lh_b32_b16", [](U32 a, U32 b) { return pack<U16>(a, b >> 16); }},
    {"s_pack_hl_b32_b16", [](U32 a, U32 b) { return pack<U16>(a >> 16, b); }},
    {"s_pack_hh_b32_b16",
     [](U32 a, U32 b) { return pack<U16>(a >> 16, b >> 16); }},

    {"s_bitcmp0_b32", [](U32 a, U32 n, Scc scc) { scc = ~a >> n % 32 & 1; }},
    {"s_bitcmp1_b32", [](U32 a, U32 n, Scc scc) { scc = a >> n % 32 & 1; }},
    {"s_bitcmp0_b64", [](U64 a, U32 n, Scc scc) { scc = ~a >> n % 64 & 1; }},
    {"s_bitcmp1_b64", [](U64 a, U32 n, Scc scc) { scc = a >> n % 64 & 1; }},
};

static constexpr ScalarRow conversionRows[] = {
    {"s_cvt_f32_i32", [](I32 a) { return F32(a); }},
    {"s_cvt_f32_u32", [](U32 a) { return F32(a); }},
    {"s_cvt_i32_f32", [](F32 a) { return toInteger<I32>(a); }},
    {"s_cvt_u32_f32", [](F32 a) { return toInteger<U32>(a); }},
    {"s_cvt_f16_f32", [](F32 a) { return F16(a); }},
    {"s_cvt_f32_f16", [](F16 a) { return F32(a); }},
    {"s_cvt_hi_f32_f16", [](U32 a) { return F32(fromBits<F16>(a >> 16)); }},
    {"s_cvt_pk_rtz_f16_f32",
     [](F32 a, F32 b) {
       return pack(toHalfTowardsZero(a), toHalfTowardsZero(b));
     }},
    {"s_fmac_f32 s_fmaak_f32 s_fmamk_f32",
     [](F32 a, F32 b, F32 c) { return std::fma(a, b, c); }},
    {"s_fmac_f16", [](F16 a, F16 b, F16 c) { return fmaHalf(a, b, c); }},
};

/// The mnemonics lack their type.
template <typename T>
static constexpr ScalarRow floatRows[] = {
    {"s_add", [](T a, T b) { return T(a + b); }},
    {"s_sub", [](T a, T b) { return T(a - b); }},
    {"s_mul", [](T a, T b) { return T(a * b); }},
    {"s_min_num", [](T a, T b) { return minNumber(a, b); }},
    {"s_max_num", [](T a, T b) { return maxNumber(a, b); }},
    {"s_minimum", [](T a, T b) { return minimum(a, b); }},
    {"s_maximum", [](T a, T b) { return maximum(a, b); }},
    {"s_ceil", [](T a) { return T(std::ceil(F32(a))); }},
    {"s_floor", [](T a) { return T(std::floor(F32(a))); }},
    {"s_trunc", [](T a) { return T(std::trunc(F32(a))); }},
    {"s_rndne", [](T a) { return T(std::nearbyint(F32(a))); }},
    {"s_cmp_o", [](T a, T b, Scc scc) { scc = !isNaN(a) && !isNaN(b); }},
    {"s_cmp_u", [](T a, T b, Scc scc) { scc = isNaN(a) || isNaN(b); }},
    {"s_cmp_nlt", [](T a, T b, Scc scc) { scc = !(a < b); }},
    {"s_cmp_nle", [](T a, T b, Scc scc) { scc = !(a <= b); }},
    {"s_cmp_ngt", [](T a, T b, Scc scc) { scc = !(a > b); }},
    {"s_cmp_nge", [](T a, T b, Scc scc) { scc = !(a >= b); }},
    {"s_cmp_neq", [](T a, T b, Scc scc) { scc = a != b; }},
    {"s_cmp_nlg", [](T a, T b, Scc scc) { scc = !(a < b) && !(a > b); }},
};

/// The mnemonics are only the predicates.
template <typename T, typename Right = T>
static constexpr ScalarRow compareRows[] = {
    {"eq", [](T a, Right b, Scc scc) { scc = a == b; }},
    {"lg", [](T a, Right b, Scc scc) { scc = a < b || a > b; }},
    {"lt", [](T a, Right b, Scc scc) { scc = a < b; }},
    {"le", [](T a, Right b, Scc scc) { scc = a <= b; }},
    {"gt", [](T a, Right b, Scc scc) { scc = a > b; }},
    {"ge", [](T a, Right b, Scc scc) { scc = a >= b; }},
};

void sparselt::sim::addScalarAlu(OpcodeTable &table) {
  auto addRows = [&](std::span<const ScalarRow> rows, StringRef prefix = "",
                     StringRef suffix = "") {
    for (const ScalarRow &row : rows)
      table.add<ScalarAlu>(prefix + row.mnemonics + suffix, row.function,
                           false);
  };
  addRows(integerRows);
  addRows(conversionRows);
  addRows(floatRows<F16>, "", "_f16");
  addRows(floatRows<F32>, "", "_f32");
  addRows(compareRows<I32>, "s_cmp_", "_i32");
  addRows(compareRows<U32>, "s_cmp_", "_u32");
  addRows(compareRows<U64>, "s_cmp_", "_u64");
  addRows(compareRows<F16>, "s_cmp_", "_f16");
  addRows(compareRows<F32>, "s_cmp_", "_f32");
  addRows(compareRows<I32, I16>, "s_cmpk_", "_i32");
  addRows(compareRows<U32, U16>, "s_cmpk_", "_u32");
  for (const ScalarRow &row : nonZeroRows)
    table.add<ScalarAlu>(row.mnemonics, row.function, true);

  for (const auto &row : bitwiseRows)
    for (StringRef stem : words(row.stems))
      for (unsigned bits : {32, 64}) {
        table.add<Bitwise>("s_" + stem + "_b" + Twine(bits), row.function, bits,
                           false);
        table.add<Bitwise>("s_" + stem + "_saveexec_b" + Twine(bits),
                           row.function, bits, true);
      }
}
