//===- Matrix.cpp - The 2:4 sparse matrix instructions --------------------===//
//
// D += A * B, where A is M x K with two of every four k kept and B is K x M.
// The lanes form G = lanes / M groups. A lane holds part of one row of A, or of
// one column of B and D, and K is dealt to the groups in runs:
//
//   group(k) = k / run % G        slot(k) = k / (run * G) * run + k % run
//
// B[k][j] is element slot(k) of lane M * group(k) + j. The two kept values of
// the four from k are elements slot(k) / 2 and the next of lane
// M * group(k) + i, and their positions the four bits from slot(k).
//
//===----------------------------------------------------------------------===//

#include "Isa/Opcodes.h"
#include "Machine/Wave.h"

#include <cstring>

using namespace sparselt::sim;

namespace {
enum class Element { F16, BF16, Fp8, Bf8, Signed8, Unsigned8, F32, I32 };

struct Shape {
  unsigned m, k;
  /// The runs in which A with its positions, and B, are dealt.
  unsigned runA, runB;
};

struct Place {
  unsigned firstLane, slot;
};

/// Sixteen columns of one row.
template <typename T>
using Columns [[gnu::vector_size(64)]] = T;

/// An operand's elements, indexed by slot and lane.
template <typename T>
using Unpacked = T[32][maxLanes];

class SparseMatrix : public Instruction {
public:
  SparseMatrix(Decoder &decoder, Shape shape, Element typeA, Element typeB,
               Element typeD);

  void execute(Wave &wave) const override;

private:
  void decodeModifiers(Decoder &decoder);
  bool checkPositions(Wave &wave) const;
  template <typename T>
  void multiply(Wave &wave) const;
  void accumulate(Wave &wave, unsigned i, unsigned j,
                  const Columns<F32> &sums) const;
  void accumulate(Wave &wave, unsigned i, unsigned j,
                  const Columns<I32> &sums) const;

  Shape shape;
  Element typeA, typeB, typeD;
  Operand d, a, b, positions;
  /// The position bits that each lane supplies, and where they start.
  unsigned positionBits, firstPositionBit = 0;
  bool saturates = false;
  /// Where each group of four k is in A and in B, and each row in D.
  llvm::SmallVector<Place, 32> placesA, placesB, placesD;
};
} // namespace

static unsigned bitsOf(Element type) {
  if (type == Element::F32 || type == Element::I32)
    return 32;
  return type == Element::F16 || type == Element::BF16 ? 16 : 8;
}

static Place deal(unsigned index, unsigned run, unsigned m, unsigned groups) {
  return {index / run % groups * m, index / (run * groups) * run + index % run};
}

SparseMatrix::SparseMatrix(Decoder &decoder, Shape shape, Element typeA,
                           Element typeB, Element typeD)
    : Instruction(InstructionClass::Matrix), shape(shape), typeA(typeA),
      typeB(typeB), typeD(typeD) {
  unsigned groups = decoder.target.waveSize / shape.m;
  matrixRows = shape.m;
  positionBits = shape.k / groups;
  d = decoder.writeVector(shape.m / groups * bitsOf(typeD) / 32);
  a = decoder.readVector(positionBits * bitsOf(typeA) / 64);
  b = decoder.readVector(positionBits * bitsOf(typeB) / 32);
  positions = decoder.readVector(1);
  decodeModifiers(decoder);

  for (unsigned k = 0; k < shape.k; k += 4) {
    placesA.push_back(deal(k, shape.runA, shape.m, groups));
    placesB.push_back(deal(k, shape.runB, shape.m, groups));
  }
  for (unsigned i = 0; i < shape.m; ++i)
    placesD.push_back(
        deal(i, decoder.target.isCdna() ? 4 : 8, shape.m, groups));
}

void SparseMatrix::decodeModifiers(Decoder &decoder) {
  if (decoder.target.isCdna()) {
    I64 set = decoder.integer("abid").value_or(0) % (32 / positionBits);
    bool selectsSet = decoder.integer("cbsz").value_or(0) % 4 == 0;
    if (!selectsSet && set != 0 && shape.runA != shape.runB)
      decoder.reject(fault::unknownModifier,
                     "what cbsz does to a wide shape is not known");
    firstPositionBit = selectsSet ? set * positionBits : 0;
    return;
  }
  firstPositionBit =
      decoder.integer("index_key").value_or(0) % 2 * positionBits;
  if (typeD != Element::I32)
    return;
  saturates = decoder.flag("clamp");
  llvm::SmallVector<unsigned, 8> isSigned = decoder.list("neg_lo");
  isSigned.resize(2);
  typeA = isSigned[0] ? Element::Signed8 : Element::Unsigned8;
  typeB = isSigned[1] ? Element::Signed8 : Element::Unsigned8;
}

template <unsigned Bits, typename T, typename Convert>
static void unpackAs(Wave &wave, RegisterRange range,
                     T (*__restrict out)[maxLanes], Convert convert) {
  for (unsigned r = 0; r < range.count; ++r) {
    const Row &row = wave.row(range.first + r);
    for (unsigned shift = 0; shift < 32; shift += Bits, ++out)
      for (size_t lane = 0, end = wave.numLanes & ~31U; lane < end; ++lane)
        (*out)[lane] = convert(row[lane] >> shift);
  }
}

static void unpack(Wave &wave, RegisterRange range, Element type,
                   Unpacked<F32> &out) {
  if (type == Element::F16)
    return unpackAs<16>(wave, range, out,
                        [](U32 x) { return fromBits<F16>(x); });
  if (type == Element::BF16)
    return unpackAs<16>(wave, range, out,
                        [](U32 x) { return fromBits<F32>(x << 16); });
  const Float8Format &format = Float8Format::get(
      type == Element::Fp8 ? Float8Format::E4M3 : Float8Format::E5M2,
      wave.program.target.family == Family::Cdna3);
  unpackAs<8>(wave, range, out, [&](U32 x) { return format.decode(x); });
}

static void unpack(Wave &wave, RegisterRange range, Element type,
                   Unpacked<I32> &out) {
  if (type == Element::Signed8)
    return unpackAs<8>(wave, range, out,
                       [](U32 x) { return I32(x << 24) >> 24; });
  unpackAs<8>(wave, range, out, [](U32 x) { return x & 0xFF; });
}

bool SparseMatrix::checkPositions(Wave &wave) const {
  // Per nibble, 4 + second - first - 1 has bit 2 set just if first < second.
  auto illegalPairs = [&](unsigned lane) {
    U32 bits = wave.row(positions.first)[lane] >> firstPositionBit;
    U32 difference =
        (bits >> 2 & 0x33333333) + 0x33333333 - (bits & 0x33333333);
    return ~difference & 0x44444444 & U32(lowBits(positionBits));
  };
  U32 any = 0;
  for (unsigned lane = 0; lane < wave.numLanes; ++lane)
    any |= illegalPairs(lane);
  if (!any)
    return true;
  unsigned lane = 0;
  while (!illegalPairs(lane))
    ++lane;
  unsigned bit = firstPositionBit + std::countr_zero(illegalPairs(lane)) - 2;
  wave.fail(fault::illegalPositions,
            "lane " + Twine(lane) + " has the pair " +
                hex(wave.row(positions.first)[lane] >> bit & 0xF) + " at bit " +
                Twine(bit) + "; the first position must be below the second");
  return false;
}

void SparseMatrix::accumulate(Wave &wave, unsigned i, unsigned j,
                              const Columns<F32> &sums) const {
  auto [firstLane, slot] = placesD[i];
  if (typeD == Element::F32) {
    U32 *cells = &wave.row(d.first + slot)[firstLane + j];
    for (unsigned n = 0; n < 16; ++n)
      cells[n] = toBits(fromBits<F32>(cells[n]) + sums[n]);
    return;
  }
  U32 *cells = &wave.row(d.first + slot / 2)[firstLane + j];
  unsigned shift = slot % 2 * 16;
  for (unsigned n = 0; n < 16; ++n) {
    U16 old = cells[n] >> shift;
    U32 sum = typeD == Element::F16
                  ? toBits(F16(F32(fromBits<F16>(old)) + sums[n]))
                  : BF16::round(BF16{old}.toFloat() + sums[n]).bits;
    cells[n] = (cells[n] & ~(0xFFFFU << shift)) | sum << shift;
  }
}

void SparseMatrix::accumulate(Wave &wave, unsigned i, unsigned j,
                              const Columns<I32> &sums) const {
  U32 *cells = &wave.row(d.first + placesD[i].slot)[placesD[i].firstLane + j];
  for (unsigned n = 0; n < 16; ++n)
    cells[n] = saturates ? saturate<I32>(I64(I32(cells[n])) + sums[n])
                         : cells[n] + sums[n];
}

template <typename T>
void SparseMatrix::multiply(Wave &wave) const {
  alignas(64) Unpacked<T> valuesA, valuesB;
  unpack(wave, a, typeA, valuesA);
  unpack(wave, b, typeB, valuesB);
  Row positionRow = wave.row(positions.first);

  // Four rows at a time give the host independent sums to overlap.
  constexpr unsigned rows = 4;
  for (unsigned j = 0; j < shape.m; j += 16)
    for (unsigned i = 0; i < shape.m; i += rows) {
      Columns<T> sums[rows] = {};
      for (unsigned q = 0; q < placesA.size(); ++q) {
        Place inA = placesA[q], inB = placesB[q];
#pragma GCC unroll 4
        for (unsigned r = 0; r < rows; ++r) {
          unsigned lane = inA.firstLane + i + r;
          U32 pair = positionRow[lane] >> (firstPositionBit + inA.slot);
          for (unsigned t = 0; t < 2; ++t) {
            Columns<T> selected;
            std::memcpy(
                &selected,
                &valuesB[inB.slot + (pair >> 2 * t & 3)][inB.firstLane + j],
                sizeof(selected));
            sums[r] += valuesA[inA.slot / 2 + t][lane] * selected;
          }
        }
      }
      for (unsigned r = 0; r < rows; ++r)
        accumulate(wave, i + r, j, sums[r]);
    }
}

void SparseMatrix::execute(Wave &wave) const {
  if (wave.exec() != wave.allLanes)
    return wave.fail(fault::partialExec,
                     "a matrix instruction needs all lanes, but EXEC is " +
                         hex(wave.exec()));
  if (!checkPositions(wave))
    return;
  if (typeD == Element::I32)
    multiply<I32>(wave);
  else
    multiply<F32>(wave);
}

void sparselt::sim::addMatrix(OpcodeTable &table) {
  static constexpr struct {
    const char *result, *inputs;
    Element a, b, d;
  } types[] = {
      {"f32", "f16", Element::F16, Element::F16, Element::F32},
      {"f32", "bf16", Element::BF16, Element::BF16, Element::F32},
      {"f16", "f16", Element::F16, Element::F16, Element::F16},
      {"bf16", "bf16", Element::BF16, Element::BF16, Element::BF16},
      {"i32", "i8", Element::Signed8, Element::Signed8, Element::I32},
      {"i32", "iu8", Element::Signed8, Element::Signed8, Element::I32},
      {"f32", "fp8_fp8", Element::Fp8, Element::Fp8, Element::F32},
      {"f32", "fp8_bf8", Element::Fp8, Element::Bf8, Element::F32},
      {"f32", "bf8_fp8", Element::Bf8, Element::Fp8, Element::F32},
      {"f32", "bf8_bf8", Element::Bf8, Element::Bf8, Element::F32},
  };
  static constexpr struct {
    const char *stem;
    unsigned inputBits;
    Shape shape;
  } shapes[] = {
      {"v_smfmac", 16, {.m = 16, .k = 32, .runA = 8, .runB = 8}},
      {"v_smfmac", 16, {.m = 32, .k = 16, .runA = 8, .runB = 8}},
      {"v_smfmac", 8, {.m = 16, .k = 64, .runA = 16, .runB = 16}},
      {"v_smfmac", 8, {.m = 32, .k = 32, .runA = 16, .runB = 16}},
      // gfx950's wide shapes stack two half-depth B operands.
      {"v_smfmac", 16, {.m = 16, .k = 64, .runA = 16, .runB = 8}},
      {"v_smfmac", 16, {.m = 32, .k = 32, .runA = 16, .runB = 8}},
      {"v_smfmac", 8, {.m = 16, .k = 128, .runA = 32, .runB = 16}},
      {"v_smfmac", 8, {.m = 32, .k = 64, .runA = 32, .runB = 16}},
      {"v_swmmac", 16, {.m = 16, .k = 32, .runA = 8, .runB = 8}},
      {"v_swmmac", 8, {.m = 16, .k = 32, .runA = 16, .runB = 16}},
  };
  for (const auto &[stem, inputBits, shape] : shapes)
    for (const auto &type : types)
      if (bitsOf(type.a) == inputBits)
        table.add<SparseMatrix>(Twine(stem) + "_" + type.result + "_" +
                                    Twine(shape.m) + "x" + Twine(shape.m) +
                                    "x" + Twine(shape.k) + "_" + type.inputs,
                                shape, type.a, type.b, type.d);
}
