//===- Wave.cpp - The registers and the progress of one wave --------------===//

#include "Machine/Wave.h"
#include "Machine/Workgroup.h"

#include <cstring>

using namespace sparselt::sim;

/// Kernels that preload arguments open with this much code for firmware that
/// cannot preload.
static constexpr unsigned preloadPrologueBytes = 256;

Wave::Wave(Workgroup &workgroup, unsigned index)
    : workgroup(workgroup), program(*workgroup.dispatch.launch.program),
      index(index), numLanes(program.target.waveSize),
      allLanes(lowBits(numLanes)),
      rows(program.kernel.allocatedVgprs + program.kernel.allocatedAgprs),
      hazards(program.target.family) {
  const Dim3 &block = workgroup.dispatch.launch.block;
  unsigned first = index * numLanes;
  initialExec = lowBits(volume(block) - first) & allLanes;
  workItemIds.fill(poison);
  for (unsigned lane : LanesOf(initialExec)) {
    Dim3 id = coordinatesOf(first + lane, block);
    workItemIds[lane] = (id[0] | id[1] << 10 | id[2] << 20) &
                        lowBits(10 * program.kernel.workItemIdDimensions);
  }
}

void Wave::setUpScalars(bool preload) {
  const Kernel &kernel = program.kernel;
  const Dispatch &dispatch = workgroup.dispatch;
  scalars.fill(poison);
  writeScalar({reg::exec, 2}, initialExec);

  // In the order of the descriptor's enable bits. Those without a value serve
  // scratch or the queue, and stay poisoned.
  const struct {
    U16 count;
    std::optional<U64> value;
  } userSgprs[] = {
      {4},   {2, dispatch.packet}, {2}, {2, dispatch.kernarg}, {2, 0}, {2},
      {1, 0}};
  U16 position = 0;
  for (unsigned bit : LanesOf(kernel.userSgprMask)) {
    if (userSgprs[bit].value)
      writeScalar({position, userSgprs[bit].count}, *userSgprs[bit].value);
    position += userSgprs[bit].count;
  }
  if (preload)
    std::memcpy(&scalars[position],
                pointerTo(dispatch.kernarg + 4 * kernel.preloadOffsetDwords),
                4 * kernel.preloadDwords);

  const Dim3 &id = workgroup.id;
  if (program.target.isCdna()) {
    position = kernel.userSgprCount;
    for (unsigned axis = 0; axis < 3; ++axis)
      if (kernel.wantsWorkgroupId[axis])
        scalars[position++] = id[axis];
  } else {
    scalars[reg::ttmp + 7] = id[2] << 16 | id[1];
    scalars[reg::ttmp + 8] = index << 25;
    scalars[reg::ttmp + 9] = id[0];
  }
}

void Wave::start() {
  state = Running;
  scc = hasSignalled = false;
  floatMode = program.kernel.floatMode;
  waits = WaitTracker();
  hazards = HazardTracker(program.target.family);
  for (Row &row : rows)
    row.fill(poison);
  rows.front() = workItemIds;
  scratch.assign(U64(program.kernel.scratchBytes) * numLanes / 4, poison);

  // The reverse order doubles as old firmware, so that both entries get run.
  bool preload = program.kernel.preloadDwords != 0 &&
                 workgroup.dispatch.order != WaveOrder::Reverse;
  setUpScalars(preload);
  next = program.indexAt(preload ? preloadPrologueBytes : 0)
             .value_or(program.instructions.size() - 1);
}

void Wave::run(unsigned limit) {
  auto &counts = workgroup.tally.instructions;
  for (; limit != 0 && state == Running; --limit) {
    const Instruction &instruction = *program.instructions[next++];
    executing = &instruction;
    ++counts[unsigned(instruction.kind)];
    if (instruction.kind == InstructionClass::Matrix)
      workgroup.tally.loadsInFlight += waits.countInFlight(Queue::Load);
    if (const Instruction *load = waits.issue(instruction))
      return fail(fault::missingWait,
                  "no wait has retired '" + load->text + "' at " +
                      hex(program.kernel.entry + load->offset));
    if (!hazards.issue(instruction))
      return fail(fault::hazard, hazards.problem);
    instruction.execute(*this);
  }
}

void Wave::fail(FaultKind kind, const Twine &message) {
  if (state != Faulted)
    failure = {kind, message.str()};
  state = Faulted;
}

void Wave::jump(U64 offset) {
  if (std::optional<unsigned> target = program.indexAt(offset))
    next = *target;
  else
    fail(fault::controlFlow, "no instruction of this kernel starts at " +
                                 hex(program.kernel.entry + offset));
}

U8 *Wave::translateSlowly(U64 address, unsigned bytes, bool isWrite) {
  const Region *region = workgroup.dispatch.memory.findBelow(address);
  std::string problem;
  if (!region) {
    problem = "is below every allocation";
  } else if (!region->contains(address, bytes)) {
    problem = ("is at offset " + Twine(address - region->base) +
               " of the nearest allocation, which has " + Twine(region->size) +
               " bytes")
                  .str();
  } else if (!region->isVisibleTo(workgroup.dispatch.launch.device)) {
    problem = "is in the memory of device " + std::to_string(region->device);
  } else if (isWrite && region->kind == Region::ReadOnly) {
    problem = "is in read-only memory";
  } else {
    lastRegion = *region;
    return pointerTo(address);
  }
  fail(fault::outOfBounds, Twine(isWrite ? "a write" : "a read") + " of " +
                               Twine(bytes) + " bytes at " + hex(address) +
                               " " + problem);
  return nullptr;
}
