//===- Transfer.h - What loads, stores and atomics have in common -*- C++
//-*-===//

#ifndef SPARSELT_SIM_ISA_TRANSFER_H
#define SPARSELT_SIM_ISA_TRANSFER_H

#include "Isa/Opcodes.h"
#include "Machine/Lanes.h"

namespace sparselt::sim {

/// How the bytes of a lane relate to its registers.
struct DataFormat {
  enum Part { Whole, LowHalf, HighHalf };

  /// The endings of the mnemonics.
  const char *suffixes;
  unsigned bytes;
  bool isSigned = false;
  Part part = Whole;

  unsigned registers() const { return (bytes + 3) / 4; }
};

std::span<const DataFormat> dataFormats();

/// Where each lane's bytes are on the host.
using LanePointers = std::array<U8 *, maxLanes>;

void loadRegisters(Wave &wave, const DataFormat &format, unsigned firstRegister,
                   U64 lanes, const LanePointers &from);
void storeRegisters(Wave &wave, const DataFormat &format,
                    unsigned firstRegister, U64 lanes, const LanePointers &to);

/// Takes the modifiers that only steer caches.
void ignoreCachePolicy(Decoder &decoder);

struct AtomicOperation {
  /// The endings of the mnemonics.
  const char *suffixes;
  unsigned bytes;
  U64 (*combine)(U64 old, U64 data);
  /// Whether it only happens if memory equals a second operand.
  bool compares = false;

  unsigned registers() const { return bytes / 4; }
};

std::span<const AtomicOperation> atomicOperations();

struct AtomicOperands {
  /// `expected` and `result` may be empty.
  RegisterRange data, expected, result;
};

/// Applies `operation` lane by lane, in rising order.
void applyAtomic(Wave &wave, const AtomicOperation &operation,
                 const AtomicOperands &operands, U64 lanes,
                 const LanePointers &cells);

} // namespace sparselt::sim

#endif // SPARSELT_SIM_ISA_TRANSFER_H
