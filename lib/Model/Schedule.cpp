//===- Schedule.cpp - Every choice that shapes a matmul kernel ------------===//

#include "sparselt/Model/Schedule.h"
#include "Model/Family.h"
#include "Model/Fields.h"

#include <algorithm>

using namespace sparselt;

static constexpr Field<Schedule> kFields[] = {
    {"/", &Schedule::tileM},    {"x", &Schedule::tileN},
    {"x", &Schedule::tileK},    {"/w", &Schedule::wavesM},
    {"x", &Schedule::wavesN},   {"/s", &Schedule::stages},
    {"/k", &Schedule::splitK},  {"/c", &Schedule::clusterM},
    {"x", &Schedule::clusterN}, {"/b", &Schedule::band}};

std::string sparselt::toString(const Schedule &schedule) {
  return std::string(schedule.instruction->name) +
         printFields(schedule, kFields);
}

std::optional<Schedule> sparselt::parseSchedule(std::string_view text) {
  Schedule schedule{lookupInstruction(text.substr(0, text.find('/')))};
  if (!schedule.instruction)
    return std::nullopt;
  text.remove_prefix(schedule.instruction->name.size());
  return parseFields(text, schedule, kFields) ? std::optional(schedule)
                                              : std::nullopt;
}

bool sparselt::needsWorkspace(const Schedule &schedule) {
  return schedule.splitK > 1 && !usesWarpGroups(schedule);
}

std::optional<std::string> sparselt::findBrokenRule(const Target &target,
                                                    const MatmulShape &shape,
                                                    const Schedule &schedule) {
  const Instruction &instruction = *schedule.instruction;
  if (!instruction.runsOn(target))
    return std::string(target.name) + " has no " +
           std::string(instruction.name);
  if (instruction.elementBytes != getBytes(shape.input) ||
      !target.multiplies(shape.input))
    return std::string(instruction.name) + " does not multiply " +
           std::string(getName(shape.input)) + " on " +
           std::string(target.name);
  if (std::ranges::any_of(kFields, [&](auto field) {
        return schedule.*field.second < 1 ||
               schedule.*field.second > kMaxTileSide;
      }))
    return "every number of a schedule must be from 1 to 512";
  if (!isPowerOfTwo(schedule.tileK) || schedule.tileK < instruction.k)
    return "the tile's k must be a power of two, and at least " +
           std::to_string(instruction.k);
  if (schedule.stages > 16 || schedule.splitK > 32)
    return "there can be at most 16 stages and 32 parts of K";
  if (shape.isGrouped && (needsWorkspace(schedule) || schedule.clusterN > 1))
    return "groups can have neither a workspace nor a cluster along n";
  if (BrokenRule rule =
          usesWarpGroups(schedule)
              ? warp_groups::findBrokenRule(target, shape, schedule)
              : waves::findBrokenRule(target, shape, schedule))
    return rule;

  if (int bytes = getSharedBytes(target, shape, schedule);
      bytes > target.sharedMemoryBytes)
    return "it takes " + std::to_string(bytes) +
           " bytes of shared memory, but " + std::string(target.name) +
           " has " + std::to_string(target.sharedMemoryBytes);
  int limit = getRegisterLimit(target, schedule);
  if (int registers = estimateRegisters(target, shape, schedule);
      registers > limit)
    return "it takes about " + std::to_string(registers) +
           " registers, but a thread can have " + std::to_string(limit);
  return std::nullopt;
}
