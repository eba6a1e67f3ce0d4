//===- VectorAddress.cpp - Where a global or buffer access goes -----------===//

#include "Isa/VectorAddress.h"
#include "Machine/Wave.h"

#include <cstring>

using namespace sparselt::sim;

bool VectorAccess::map(Wave &wave, unsigned lane, U64 address,
                       unsigned bytesInRange) {
  U8 *memory = nullptr;
  if (bytesInRange != 0) {
    memory = wave.translate(address, bytesInRange, isWrite);
    if (!memory)
      return false;
  }
  totalBytes += bytesInRange;
  pointers[lane] = memory;
  if (bytesInRange == bytesPerLane)
    return true;

  clipped[lane] = {{}, memory, bytesInRange};
  pointers[lane] = clipped[lane].copy;
  if (memory) {
    std::memcpy(pointers[lane], memory, bytesInRange);
    clippedLanes |= U64(1) << lane;
  }
  return true;
}

void VectorAccess::finishStores() const {
  for (unsigned lane : LanesOf(clippedLanes))
    std::memcpy(clipped[lane].memory, clipped[lane].copy, clipped[lane].bytes);
}

void VectorAddress::decodeLanePart(Decoder &decoder) {
  Token token = decoder.peek();
  perLane = token.kind == Token::Nothing ? decoder.read()
                                         : decoder.readVector(token.count);
}

void VectorAddress::decodeUniformPart(Decoder &decoder, bool isBuffer) {
  immediate = decoder.integer("offset").value_or(0);
  ignoreCachePolicy(decoder);
  if (isBuffer) {
    decoder.flag("offen");
    descriptor = decoder.readScalar();
    scalarOffset = decoder.readScalar();
  } else if (decoder.operandsLeft()) {
    base = decoder.readScalar();
  }
  if (isBuffer ? descriptor.count != 4 : !perLane.isVector())
    decoder.reject(fault::unknownModifier, "the address is not understood");
}

bool VectorAddress::resolve(Wave &wave, VectorAccess &access) const {
  return descriptor.isRegister() ? resolveBuffer(wave, access)
                                 : resolveGlobal(wave, access);
}

bool VectorAddress::resolveGlobal(Wave &wave, VectorAccess &access) const {
  U64 uniform = wave.readScalar(base) + immediate;
  const Row *rows = &wave.row(perLane.first);
  for (unsigned lane : LanesOf(wave.exec())) {
    U64 high = perLane.count > 1 ? rows[1][lane] : 0;
    if (!access.map(wave, lane, uniform + (high << 32 | rows[0][lane]),
                    access.bytesPerLane))
      return false;
  }
  return true;
}

/// The check goes dword by dword, and a dword must end inside the buffer.
static unsigned bytesInRange(U64 offset, unsigned bytes, U32 size) {
  if (offset + bytes <= size)
    return bytes;
  return offset < size ? (size - offset) / 4 * 4 : 0;
}

bool VectorAddress::resolveBuffer(Wave &wave, VectorAccess &access) const {
  if (!wave.exec())
    return true;
  U64 start = wave.readScalar(descriptor);
  U32 size = wave.scalar(descriptor.first + 2);
  U32 flags = wave.scalar(descriptor.first + 3);
  bool addsLaneNumber = flags >> 23 & 1;
  bool checksRawBounds = wave.program.target.isCdna() || (flags >> 28 & 3) == 3;
  if (start >> 48 != 0 || addsLaneNumber || !checksRawBounds) {
    wave.fail(fault::unsupportedMode, "only raw buffers with a stride of 0 are "
                                      "modelled, but the descriptor starts " +
                                          hex(start) + " and has the flags " +
                                          hex(flags));
    return false;
  }

  U64 uniform = U32(wave.readScalar(scalarOffset));
  for (unsigned lane : LanesOf(wave.exec())) {
    U32 offset =
        immediate + (perLane.isVector() ? wave.row(perLane.first)[lane] : 0);
    unsigned bytes = bytesInRange(uniform + offset, access.bytesPerLane, size);
    if (bytes != bytesInRange(offset, access.bytesPerLane, size)) {
      wave.fail(fault::ambiguousBound,
                "lane " + Twine(lane) +
                    " is out of range only if the scalar offset counts, on "
                    "which the sources disagree");
      return false;
    }
    if (!access.map(wave, lane, start + uniform + offset, bytes))
      return false;
  }
  return true;
}
