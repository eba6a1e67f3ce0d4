//===- LaneFunction.h - What a VALU instruction does in one lane -*- C++
//-*-===//
//
// Most VALU opcodes are one table row with a lambda:
//
//   {"v_ldexp_f32", [](F32 a, I32 n) { return std::ldexp(a, n); }}
//
// The signature gives the operand types, and is compiled into a loop over the
// lanes. Encodings, modifiers and EXEC are the business of Isa/Valu.h.
//
// A `bool` parameter or result is the lane's bit of a mask. Sources that are
// not written are VCC for a `bool`, and otherwise the old destination.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_SIM_ISA_LANEFUNCTION_H
#define SPARSELT_SIM_ISA_LANEFUNCTION_H

#include "Isa/Opcodes.h"
#include "Machine/Lanes.h"

namespace sparselt::sim {

/// A result together with a mask bit, such as a carry.
template <typename T>
struct WithFlag {
  T value;
  bool flag;
};

/// What a lambda may ask for, as its last parameter, besides its sources.
struct LaneContext {
  /// A comparison's accepted relations, or the truth table of bitop3.
  unsigned truthTable = 0;
  /// For the "iu" types, a bit for each source that is signed.
  unsigned signedSources = 0;
  const Float8Format *float8[2] = {};
};

inline constexpr unsigned maxSources = 4;

struct LaneInputs {
  /// The low and the high dwords of each source.
  const U32 *low[maxSources], *high[maxSources];
  const LaneContext *context;
  unsigned numLanes;
};

struct LaneOutputs {
  Row low, high, flag;
};

class LaneFunction {
public:
  constexpr LaneFunction() = default;
  template <typename Lambda>
  constexpr LaneFunction(Lambda) : LaneFunction(&Lambda::operator()) {}

  void (*call)(const LaneInputs &, LaneOutputs &) = nullptr;
  ValueType result;
  bool hasFlag = false;
  /// Padded with ValueType::None.
  std::array<ValueType, maxSources> sources;

  unsigned numSources() const {
    return std::ranges::count_if(sources, &ValueType::bits);
  }

private:
  template <typename Lambda, typename Result, typename... Parameters>
  constexpr LaneFunction(Result (Lambda::*)(Parameters...) const)
      : call(loop<Lambda, Parameters...>(
            std::index_sequence_for<Parameters...>())),
        sources{ValueType::of<Parameters>()...} {
    if constexpr (std::is_same_v<Result, bool>) {
      hasFlag = true;
    } else if constexpr (requires(Result r) { r.flag; }) {
      hasFlag = true;
      result = ValueType::of<decltype(Result::value)>();
    } else {
      result = ValueType::of<Result>();
    }
  }

  template <typename T, size_t Index>
  static T load(const LaneInputs &in, size_t lane) {
    if constexpr (std::is_same_v<T, LaneContext>)
      return *in.context;
    else if constexpr (sizeof(T) == 8)
      return fromBits<T>(U64(in.high[Index][lane]) << 32 | in.low[Index][lane]);
    else
      return fromBits<T>(in.low[Index][lane]);
  }

  template <typename T>
  static void store(LaneOutputs &out, size_t lane, T value) {
    if constexpr (std::is_same_v<T, bool>) {
      out.flag[lane] = value;
    } else if constexpr (requires { value.flag; }) {
      store(out, lane, value.value);
      store(out, lane, value.flag);
    } else {
      out.low[lane] = toBits(value);
      if constexpr (sizeof(T) == 8)
        out.high[lane] = toBits(value) >> 32;
    }
  }

  template <typename Lambda, typename... Parameters, size_t... Indices>
  static constexpr decltype(call) loop(std::index_sequence<Indices...>) {
    return [](const LaneInputs &in, LaneOutputs &__restrict out) {
      // Showing that the count is a multiple of 32 spares a remainder loop.
      for (size_t lane = 0, end = in.numLanes & ~31U; lane < end; ++lane)
        store(out, lane, Lambda()(load<Parameters, Indices>(in, lane)...));
    };
  }
};

struct LaneRow {
  /// Each also stands for its packed form, `v_pk_`.
  const char *mnemonics;
  LaneFunction function;
  /// What an integer instruction does under `clamp`.
  LaneFunction saturating = {};
};

/// `suffix` completes each mnemonic of rows that serve several types.
void addLaneRows(OpcodeTable &table, std::span<const LaneRow> rows,
                 StringRef suffix = "");

} // namespace sparselt::sim

#endif // SPARSELT_SIM_ISA_LANEFUNCTION_H
