//===- Resources.cpp - What a schedule takes of the chip ------------------===//

#include "sparselt/Model/Resources.h"
#include "Model/Family.h"

#include <algorithm>

using namespace sparselt;

bool sparselt::usesWarpGroups(const Schedule &schedule) {
  return schedule.instruction->family == InstructionFamily::Wgmma;
}

RowBytes sparselt::getRowBytes(const Schedule &schedule) {
  int bytes = schedule.instruction->elementBytes;
  return {.values = schedule.tileK / 2 * bytes,
          .positions = schedule.tileK / getColumnsPerPositionByte(bytes),
          .dense = schedule.tileK * bytes};
}

int sparselt::getThreads(const Target &target, const Schedule &schedule) {
  int producers = usesWarpGroups(schedule) ? kWarpGroupThreads : 0;
  return schedule.getWaves() * target.waveSize + producers;
}

int sparselt::getSharedBytes(const Target &target, const MatmulShape &shape,
                             const Schedule &schedule) {
  return usesWarpGroups(schedule)
             ? warp_groups::getSharedBytes(target, shape, schedule)
             : waves::getSharedBytes(target, shape, schedule);
}

int sparselt::estimateRegisters(const Target &target, const MatmulShape &shape,
                                const Schedule &schedule) {
  return usesWarpGroups(schedule)
             ? warp_groups::estimateRegisters(target, shape, schedule)
             : waves::estimateRegisters(target, shape, schedule);
}

int sparselt::getRegisterLimit(const Target &target, const Schedule &schedule) {
  int threads = schedule.getWaves() * target.waveSize;
  int available = target.registersPerUnit;
  // Producers can hand over all but this many of theirs.
  if (usesWarpGroups(schedule))
    available -= kWarpGroupThreads * 24;
  return std::min(target.registersPerThread, available / threads / 8 * 8);
}

int sparselt::getOccupancy(const Target &target, const MatmulShape &shape,
                           const Schedule &schedule) {
  int reserved = target.isAmd() ? 0 : kReservedSharedBytes;
  int pool = target.sharedMemoryBytes + reserved;
  if (target.generation == Generation::RDNA4)
    pool *= 2;
  int threads = getThreads(target, schedule);
  // The estimate leaves out the epilogue, and back ends round it up.
  int registers = std::max(estimateRegisters(target, shape, schedule) +
                               (usesWarpGroups(schedule) ? 16 : 8),
                           64);
  return std::clamp(
      std::min(pool / (getSharedBytes(target, shape, schedule) + reserved),
               target.registersPerUnit / (threads * registers)),
      1, 8);
}
