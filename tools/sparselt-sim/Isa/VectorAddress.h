//===- VectorAddress.h - Where a global or buffer access goes ---*- C++ -*-===//

#ifndef SPARSELT_SIM_ISA_VECTORADDRESS_H
#define SPARSELT_SIM_ISA_VECTORADDRESS_H

#include "Isa/Transfer.h"

namespace sparselt::sim {

/// The resolved addresses of one access.
class VectorAccess {
public:
  VectorAccess(unsigned bytesPerLane, bool isWrite)
      : bytesPerLane(bytesPerLane), isWrite(isWrite) {}

  /// Maps a lane of which only the first `bytesInRange` pass the buffer's
  /// check. Returns false after a fault.
  bool map(Wave &wave, unsigned lane, U64 address, unsigned bytesInRange);
  /// Completes the stores of lanes that are partly out of range.
  void finishStores() const;

  const unsigned bytesPerLane;
  const bool isWrite;
  LanePointers pointers;
  U64 totalBytes = 0;

private:
  /// A clipped lane points at a private copy: zeros for its missing part.
  struct Clipped {
    U8 copy[16];
    U8 *memory;
    unsigned bytes;
  };
  U64 clippedLanes = 0;
  std::array<Clipped, maxLanes> clipped;
};

/// The address operands. A global instruction has its data between the two
/// parts, so they are decoded in two steps.
class VectorAddress {
public:
  void decodeLanePart(Decoder &decoder);
  void decodeUniformPart(Decoder &decoder, bool isBuffer);

  /// Maps the active lanes. Returns false after a fault.
  bool resolve(Wave &wave, VectorAccess &access) const;

  I64 immediate = 0;

private:
  bool resolveGlobal(Wave &wave, VectorAccess &access) const;
  bool resolveBuffer(Wave &wave, VectorAccess &access) const;

  Operand perLane, base, descriptor, scalarOffset;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_ISA_VECTORADDRESS_H
