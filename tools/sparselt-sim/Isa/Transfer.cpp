//===- Transfer.cpp - What loads, stores and atomics have in common -------===//

#include "Isa/Transfer.h"
#include "Machine/Wave.h"

#include <cstring>

using namespace sparselt::sim;

std::span<const DataFormat> sparselt::sim::dataFormats() {
  static constexpr DataFormat formats[] = {
      {"ubyte byte u8 b8", 1},
      {"sbyte i8", 1, true},
      {"ushort short u16 b16", 2},
      {"sshort i16", 2, true},
      {"dword b32", 4},
      {"dwordx2 b64", 8},
      {"dwordx3 b96", 12},
      {"dwordx4 b128", 16},
      {"ubyte_d16 d16_u8 u8_d16", 1, false, DataFormat::LowHalf},
      {"sbyte_d16 d16_i8 i8_d16", 1, true, DataFormat::LowHalf},
      {"short_d16 d16_b16 u16_d16", 2, false, DataFormat::LowHalf},
      {"ubyte_d16_hi byte_d16_hi d16_hi_u8 d16_hi_b8 u8_d16_hi b8_d16_hi", 1,
       false, DataFormat::HighHalf},
      {"sbyte_d16_hi d16_hi_i8 i8_d16_hi", 1, true, DataFormat::HighHalf},
      {"short_d16_hi d16_hi_b16 u16_d16_hi b16_d16_hi", 2, false,
       DataFormat::HighHalf},
  };
  return formats;
}

void sparselt::sim::loadRegisters(Wave &wave, const DataFormat &format,
                                  unsigned firstRegister, U64 lanes,
                                  const LanePointers &from) {
  Row *rows = &wave.row(firstRegister);
  if (format.bytes >= 4) {
    withConstantSize(format.bytes, [&](auto bytes) {
      for (unsigned lane : LanesOf(lanes))
        for (unsigned r = 0; r < bytes / 4; ++r)
          std::memcpy(&rows[r][lane], from[lane] + 4 * r, 4);
    });
    return;
  }

  unsigned shift = format.part == DataFormat::HighHalf ? 16 : 0;
  U32 written = format.part == DataFormat::Whole ? ~0U : 0xFFFFU << shift;
  // CDNA's registers have ECC, so a half load there zeroes the other half.
  U32 kept = wave.program.target.isCdna() ? 0 : ~written;
  for (unsigned lane : LanesOf(lanes)) {
    U32 value = from[lane][0] | (format.bytes == 2 ? from[lane][1] << 8 : 0);
    if (format.isSigned)
      value = extractBits<I32>(value, 0, 8 * format.bytes);
    rows[0][lane] = (rows[0][lane] & kept) | (value << shift & written);
  }
}

void sparselt::sim::storeRegisters(Wave &wave, const DataFormat &format,
                                   unsigned firstRegister, U64 lanes,
                                   const LanePointers &to) {
  const Row *rows = &wave.row(firstRegister);
  unsigned shift = format.part == DataFormat::HighHalf ? 16 : 0;
  withConstantSize(format.bytes, [&](auto bytes) {
    for (unsigned lane : LanesOf(lanes)) {
      U32 value = rows[0][lane] >> shift;
      if (bytes == 1)
        *to[lane] = value;
      else if (bytes == 2)
        std::memcpy(to[lane], &value, 2);
      for (unsigned r = 0; r < bytes / 4; ++r)
        std::memcpy(to[lane] + 4 * r, &rows[r][lane], 4);
    }
  });
}

void sparselt::sim::ignoreCachePolicy(Decoder &decoder) {
  for (StringRef name : {"glc", "nt", "sc0", "sc1", "th", "scope"})
    decoder.text(name);
}

std::span<const AtomicOperation> sparselt::sim::atomicOperations() {
  // Both operands arrive zero-extended, and the result is cut to size.
  constexpr auto add = [](U64 old, U64 x) { return old + x; };
  constexpr auto subtract = [](U64 old, U64 x) { return old - x; };
  constexpr auto bitAnd = [](U64 old, U64 x) { return old & x; };
  constexpr auto bitOr = [](U64 old, U64 x) { return old | x; };
  constexpr auto bitXor = [](U64 old, U64 x) { return old ^ x; };
  constexpr auto smaller = [](U64 old, U64 x) { return std::min(old, x); };
  constexpr auto larger = [](U64 old, U64 x) { return std::max(old, x); };
  constexpr auto replace = [](U64, U64 x) { return x; };
  static constexpr AtomicOperation operations[] = {
      {"add add_u32", 4, add},
      {"add_x2 add_u64", 8, add},
      {"sub sub_u32", 4, subtract},
      {"sub_x2 sub_u64", 8, subtract},
      {"and and_b32", 4, bitAnd},
      {"and_x2 and_b64", 8, bitAnd},
      {"or or_b32", 4, bitOr},
      {"or_x2 or_b64", 8, bitOr},
      {"xor xor_b32", 4, bitXor},
      {"xor_x2 xor_b64", 8, bitXor},
      {"umin min_u32", 4, smaller},
      {"umin_x2 min_u64", 8, smaller},
      {"umax max_u32", 4, larger},
      {"umax_x2 max_u64", 8, larger},
      {"smin min_i32", 4,
       [](U64 old, U64 x) { return I32(x) < I32(old) ? x : old; }},
      {"smin_x2 min_i64", 8,
       [](U64 old, U64 x) { return I64(x) < I64(old) ? x : old; }},
      {"smax max_i32", 4,
       [](U64 old, U64 x) { return I32(x) > I32(old) ? x : old; }},
      {"smax_x2 max_i64", 8,
       [](U64 old, U64 x) { return I64(x) > I64(old) ? x : old; }},
      {"inc inc_u32", 4, [](U64 old, U64 x) { return old >= x ? 0 : old + 1; }},
      {"dec dec_u32", 4,
       [](U64 old, U64 x) { return old == 0 || old > x ? x : old - 1; }},
      {"swap swap_b32 wrxchg_b32 storexchg_b32", 4, replace},
      {"swap_x2 swap_b64 wrxchg_b64 storexchg_b64", 8, replace},
      {"cmpswap cmpswap_b32 cmpst_b32 cmpstore_b32", 4, replace, true},
      {"cmpswap_x2 cmpswap_b64 cmpst_b64 cmpstore_b64", 8, replace, true},
      {"add_f32", 4,
       [](U64 old, U64 x) -> U64 {
         return toBits(fromBits<F32>(old) + fromBits<F32>(x));
       }},
      {"min_f32 min_num_f32", 4,
       [](U64 old, U64 x) -> U64 {
         return toBits(minNumber(fromBits<F32>(old), fromBits<F32>(x)));
       }},
      {"max_f32 max_num_f32", 4,
       [](U64 old, U64 x) -> U64 {
         return toBits(maxNumber(fromBits<F32>(old), fromBits<F32>(x)));
       }},
  };
  return operations;
}

void sparselt::sim::applyAtomic(Wave &wave, const AtomicOperation &operation,
                                const AtomicOperands &operands, U64 lanes,
                                const LanePointers &cells) {
  for (unsigned lane : LanesOf(lanes)) {
    auto read = [&](RegisterRange range) {
      U64 high = range.count > 1 ? wave.row(range.first + 1)[lane] : 0;
      return high << 32 | wave.row(range.first)[lane];
    };
    U64 old = 0;
    std::memcpy(&old, cells[lane], operation.bytes);
    if (!operation.compares || old == read(operands.expected)) {
      U64 value = operation.combine(old, read(operands.data));
      std::memcpy(cells[lane], &value, operation.bytes);
    }
    for (unsigned r = 0; r < operands.result.count; ++r)
      wave.row(operands.result.first + r)[lane] = old >> 32 * r;
  }
}
