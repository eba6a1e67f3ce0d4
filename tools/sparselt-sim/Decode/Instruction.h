//===- Instruction.h - A decoded instruction --------------------*- C++ -*-===//

#ifndef SPARSELT_SIM_DECODE_INSTRUCTION_H
#define SPARSELT_SIM_DECODE_INSTRUCTION_H

#include "Support/Fault.h"
#include "Support/Numbers.h"

#include "llvm/ADT/SmallVector.h"

#include <memory>
#include <optional>

namespace sparselt::sim {

class Wave;

/// One numbering covers all registers: scalars, then VGPRs, then AGPRs.
namespace reg {
inline constexpr unsigned vcc = 106;
inline constexpr unsigned ttmp = 108;
inline constexpr unsigned m0 = 124;
inline constexpr unsigned exec = 126;
inline constexpr unsigned firstVector = 128;
inline constexpr unsigned end = firstVector + 512;
} // namespace reg

struct RegisterRange {
  U16 first = 0, count = 0;

  bool isVector() const { return first >= reg::firstVector; }
  bool overlaps(RegisterRange other) const {
    return first < other.first + other.count && other.first < first + count;
  }
  bool operator==(const RegisterRange &) const = default;
};

/// Registers, or a constant if there are none.
struct Operand : RegisterRange {
  U64 constant = 0;

  bool isRegister() const { return count != 0; }
};

/// How an instruction reads an operand. It decides the bits of a constant, and
/// what modifiers mean.
struct ValueType {
  enum Kind : U8 { None, Unsigned, Signed, Float, BFloat, LaneMask };
  Kind kind = None;
  U8 bits = 0;

  bool is(Kind otherKind, unsigned otherBits) const {
    return kind == otherKind && bits == otherBits;
  }

  template <typename T>
  static constexpr ValueType of() {
    if constexpr (std::is_same_v<T, bool>)
      return {LaneMask, 1};
    else if constexpr (std::is_same_v<T, BF16>)
      return {BFloat, 16};
    else if constexpr (std::is_integral_v<T>)
      return {std::is_signed_v<T> ? Signed : Unsigned, 8 * sizeof(T)};
    else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, F16>)
      return {Float, 8 * sizeof(T)};
    else
      return {};
  }
};

/// In the order of sparseltSimInstructionCounts.
enum class InstructionClass : U8 {
  Matrix,
  Valu,
  AccumulatorMove,
  Salu,
  ScalarLoad,
  GlobalLoad,
  GlobalStore,
  LdsRead,
  LdsWrite,
  Branch,
  Wait,
  Barrier,
  Nop,
  Other,
};
inline constexpr unsigned numInstructionClasses = 14;

/// The queues in which memory operations retire. CDNA has no Store queue: its
/// stores wait in line with the loads.
enum class Queue : U8 { Load, Store, Lds, Scalar };
inline constexpr unsigned numQueues = 4;

/// Subclasses say what an instruction does. The members here are what the
/// checks need to know, so that those know no opcodes.
class Instruction {
public:
  explicit Instruction(InstructionClass kind) : kind(kind) {}
  virtual ~Instruction() = default;

  virtual void execute(Wave &wave) const = 0;

  bool runsOnValu() const { return kind <= InstructionClass::AccumulatorMove; }

  InstructionClass kind;
  /// Set for memory operations, whose results arrive later.
  std::optional<Queue> queue;
  /// How many wait states it puts between its neighbours.
  U8 waitStates = 1;
  /// For a matrix instruction, its M.
  U8 matrixRows = 0;
  bool loadsToLds = false;
  bool isGlobalAtomic = false;
  /// The data of a buffer store of more than 64 bits.
  RegisterRange wideStoreData;
  /// A matrix instruction lists its accumulator only as written.
  llvm::SmallVector<RegisterRange, 4> reads;
  llvm::SmallVector<RegisterRange, 2> writes;

  /// Bytes from the kernel's entry point.
  U32 offset = 0;
  std::string text;
};

using InstructionPtr = std::unique_ptr<Instruction>;

} // namespace sparselt::sim

#endif // SPARSELT_SIM_DECODE_INSTRUCTION_H
