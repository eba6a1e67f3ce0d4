//===- ValuExecute.cpp - Fetch, compute, write back -----------------------===//

#include "Isa/Valu.h"
#include "Machine/Wave.h"

using namespace sparselt::sim;

/// Every loop here covers all 64 lanes, even for wave32: a fixed count is
/// cheaper than the lanes that it wastes.
template <typename Function>
static void fill(Row &__restrict row, Function function) {
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    row[lane] = function(lane);
}

/// Whether a lane is in a mask, in a form that vectorises.
static bool hasLane(U64 mask, unsigned lane) {
  return U32(lane < 32 ? mask : mask >> 32) >> lane % 32 & 1;
}

static U64 toMask(const Row &flags) {
  U32 halves[2] = {};
  for (unsigned half = 0; half < 2; ++half)
    for (unsigned bit = 0; bit < 32; ++bit)
      halves[half] |= flags[32 * half + bit] << bit;
  return U64(halves[1]) << 32 | halves[0];
}

namespace {
/// One dword of a source in every lane. It stays in its register unless a
/// modifier needs a copy.
class SourceRow {
public:
  void load(Wave &wave, const Operand &operand, unsigned dword) {
    if (operand.isVector()) {
      data = wave.row(operand.first + dword).data();
      return;
    }
    copy.fill(wave.readScalar(operand) >> 32 * dword);
    data = copy.data();
  }

  void loadMask(U64 mask) {
    fill(copy, [=](unsigned lane) { return hasLane(mask, lane); });
    data = copy.data();
  }

  template <typename Function>
  void transform(Function function) {
    Row result;
    fill(result, [&](unsigned lane) { return function(data[lane]); });
    copy = result;
    data = copy.data();
  }

  /// Returns the lanes that found something to read.
  U64 permute(const LanePermutation &permutation, U64 readable) {
    Row result = {};
    U64 found = 0;
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      if (int8_t from = permutation.from[lane];
          from >= 0 && readable >> from & 1) {
        result[lane] = data[from];
        found |= U64(1) << lane;
      }
    copy = result;
    data = copy.data();
    return found;
  }

  const U32 *data = nullptr;

private:
  Row copy;
};
} // namespace

static U32 flushBits(U32 bits) {
  return toBits(flushDenormal(fromBits<F32>(bits)));
}

/// `top` is the dword that holds the sign.
static void applyModifiers(const Wave &wave, const LaneSource &source,
                           SourceRow &top) {
  if (BitField field = source.field; field.width != 32) {
    unsigned left = 32 - field.offset - field.width, right = 32 - field.width;
    if (source.signExtended)
      top.transform([=](U32 x) { return I32(x << left) >> right; });
    else
      top.transform([=](U32 x) { return x << left >> right; });
  }
  if (source.widensHalf)
    top.transform([](U32 x) { return toBits(F32(fromBits<F16>(x))); });
  if (source.absolute || source.negated) {
    U32 sign = 1U << (source.type.bits - 1) % 32;
    U32 kept = source.absolute ? ~sign : ~0U,
        flipped = source.negated ? sign : 0;
    top.transform([=](U32 x) { return (x & kept) ^ flipped; });
  }
  if (wave.flushesF32() && source.type.is(ValueType::Float, 32))
    top.transform(flushBits);
}

template <typename T>
static T scaleAndClamp(const LaneOperation &operation, T value) {
  value *= T(operation.outputScale);
  if (!operation.clamps)
    return value;
  return value > 0 ? std::min(value, T(1)) : T(0);
}

static void applyOutputModifiers(const LaneOperation &operation,
                                 LaneOutputs &out) {
  unsigned bits = operation.function.result.bits;
  for (unsigned lane = 0; lane < maxLanes; ++lane) {
    U64 value = out.low[lane];
    if (bits == 16) {
      value = toBits(scaleAndClamp(operation, fromBits<F16>(value)));
    } else if (bits == 32) {
      value = toBits(scaleAndClamp(operation, fromBits<F32>(value)));
    } else {
      value |= U64(out.high[lane]) << 32;
      value = toBits(scaleAndClamp(operation, fromBits<F64>(value)));
    }
    out.low[lane] = value;
    out.high[lane] = value >> 32;
  }
}

/// Returns the lanes that are to be written.
static U64 compute(Wave &wave, const LaneOperation &operation,
                   const LanePermutation *permutation, LaneOutputs &out) {
  U64 lanes = wave.exec();
  SourceRow rows[maxSources][2];
  LaneInputs in;
  in.context = &operation.context;
  in.numLanes = wave.numLanes;
  for (unsigned i = 0; i < operation.sources.size(); ++i) {
    const LaneSource &source = operation.sources[i];
    unsigned top = source.type.bits == 64;
    if (source.type.kind == ValueType::LaneMask)
      rows[i][0].loadMask(wave.readScalar(source.operand));
    else
      for (unsigned dword = 0; dword <= top; ++dword)
        rows[i][dword].load(wave, source.operand, dword);

    if (permutation && i == 0) {
      U64 readable = permutation->readsInactive ? wave.allLanes : lanes,
          found = 0;
      for (unsigned dword = 0; dword <= top; ++dword)
        found = rows[i][dword].permute(*permutation, readable);
      lanes &=
          permutation->enabledLanes & (permutation->readsZero ? lanes : found);
    }
    applyModifiers(wave, source, rows[i][top]);
    in.low[i] = rows[i][0].data;
    in.high[i] = rows[i][1].data;
  }

  operation.function.call(in, out);
  if (operation.clamps || operation.outputScale != 1)
    applyOutputModifiers(operation, out);
  if (wave.flushesF32() && operation.function.result.is(ValueType::Float, 32))
    for (U32 &bits : out.low)
      bits = flushBits(bits);
  return lanes;
}

static void placeField(const LaneOperation &operation,
                       const Row &__restrict old, Row &__restrict result) {
  auto [offset, width] = operation.resultField;
  U32 field = lowBits(width) << offset;
  U32 kept = operation.rest == LaneOperation::Keep ? ~field : 0;
  U32 above = operation.rest == LaneOperation::SignExtend
                  ? ~lowBits(offset + width)
                  : 0;
  for (unsigned lane = 0; lane < maxLanes; ++lane) {
    U32 value = result[lane];
    U32 sign = value >> (width - 1) & 1 ? above : 0;
    result[lane] = (value << offset & field) | (old[lane] & kept) | sign;
  }
}

static void writeRow(Wave &wave, unsigned reg, const Row &__restrict value,
                     U64 lanes) {
  Row &row = wave.row(reg);
  if (lanes == wave.allLanes) {
    row = value;
    return;
  }
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    row[lane] = hasLane(lanes, lane) ? value[lane] : row[lane];
}

static void writeBack(Wave &wave, const LaneOperation &operation,
                      LaneOutputs &out, U64 lanes) {
  const Operand &result = operation.result;
  if (result.isVector()) {
    if (operation.resultField.width != 32)
      placeField(operation, wave.row(result.first), out.low);
    writeRow(wave, result.first, out.low, lanes);
    if (result.count > 1)
      writeRow(wave, result.first + 1, out.high, lanes);
  } else if (result.isRegister()) {
    wave.writeScalar(result, out.low[0]);
  }

  if (operation.function.hasFlag) {
    U64 mask = toMask(out.flag) & lanes;
    wave.writeScalar(operation.flagResult, mask);
    if (operation.writesExec)
      wave.writeScalar({reg::exec, 2}, mask);
  }
}

void Valu::execute(Wave &wave) const {
  // Per thread, so that the lanes which wave32 skips are never uninitialised.
  static thread_local LaneOutputs outputs[2];
  U64 lanes = 0;
  for (unsigned i = 0; i < operations.size(); ++i)
    lanes = compute(wave, operations[i], permutation.get(), outputs[i]);
  for (unsigned i = 0; i < operations.size(); ++i)
    writeBack(wave, operations[i], outputs[i], lanes);
}
