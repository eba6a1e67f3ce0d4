//===- Wave.h - The registers and the progress of one wave ------*- C++ -*-===//

#ifndef SPARSELT_SIM_MACHINE_WAVE_H
#define SPARSELT_SIM_MACHINE_WAVE_H

#include "Checks/HazardTracker.h"
#include "Checks/WaitTracker.h"
#include "Decode/Program.h"
#include "Machine/AddressSpace.h"
#include "Machine/Lanes.h"

namespace sparselt::sim {

class Workgroup;

class Wave {
public:
  enum State { Running, AtBarrier, Ended, Faulted };

  Wave(Workgroup &workgroup, unsigned index);

  /// Sets the wave up as hardware does at a kernel's entry.
  void start();
  /// Executes at most `limit` instructions.
  void run(unsigned limit);

  /// Stops the wave. The instruction should return without further effects.
  void fail(FaultKind kind, const Twine &message);
  const Fault &fault() const { return failure; }
  const Instruction &current() const { return *executing; }

  /// Continues `offset` bytes into the kernel's code.
  void jump(U64 offset);

  U32 &scalar(unsigned reg) { return scalars[reg]; }
  Row &row(unsigned reg) { return rows[reg - reg::firstVector]; }

  /// The value of a constant, or of one or two scalar registers.
  U64 readScalar(const Operand &operand) const {
    if (!operand.isRegister())
      return operand.constant;
    U64 high = operand.count > 1 ? scalars[operand.first + 1] : 0;
    return high << 32 | scalars[operand.first];
  }
  void writeScalar(RegisterRange range, U64 value) {
    if (range.count > 0)
      scalars[range.first] = value;
    if (range.count > 1)
      scalars[range.first + 1] = value >> 32;
  }

  U64 exec() const { return readScalar({{reg::exec, 2}}) & allLanes; }
  U64 vcc() const { return readScalar({{reg::vcc, 2}}) & allLanes; }

  /// The host's view of some global memory, or null after a fault.
  U8 *translate(U64 address, unsigned bytes, bool isWrite) {
    if (lastRegion.contains(address, bytes) &&
        (!isWrite || lastRegion.kind != Region::ReadOnly))
      return pointerTo(address);
    return translateSlowly(address, bytes, isWrite);
  }

  /// Rounding must be to nearest even, and only f32 may flush denormals.
  static bool isModelledFloatMode(unsigned mode) {
    return mode == 0xF0 || mode == 0xC0;
  }
  bool flushesF32() const { return floatMode == 0xC0; }

  Workgroup &workgroup;
  const Program &program;
  const unsigned index;
  const unsigned numLanes;
  const U64 allLanes;

  State state = Ended;
  bool scc = false;
  bool hasSignalled = false;
  /// The low byte of the MODE register.
  unsigned floatMode = 0;
  WaitTracker waits;
  /// The private memory of one lane after the other.
  std::vector<U32> scratch;

private:
  void setUpScalars(bool preload);
  U8 *translateSlowly(U64 address, unsigned bytes, bool isWrite);

  unsigned next = 0;
  const Instruction *executing = nullptr;
  std::array<U32, reg::firstVector> scalars;
  std::vector<Row> rows;
  Row workItemIds;
  U64 initialExec = 0;
  Region lastRegion;
  HazardTracker hazards;
  Fault failure;
};

} // namespace sparselt::sim

#endif // SPARSELT_SIM_MACHINE_WAVE_H
