//===- Schedule.cpp - Every choice that shapes a matmul kernel ------------===//

#include "sparselt/Model/Schedule.h"
#include "sparselt/Model/Instruction.h"
#include "sparselt/Model/Resources.h"

#include <algorithm>
#include <bit>
#include <charconv>

using namespace sparselt;

/// The numbers of a schedule's text, each with what stands before it.
static constexpr std::pair<std::string_view, int Schedule::*> kFields[] = {
    {"/", &Schedule::tileM},    {"x", &Schedule::tileN},
    {"x", &Schedule::tileK},    {"/w", &Schedule::wavesM},
    {"x", &Schedule::wavesN},   {"/s", &Schedule::stages},
    {"/k", &Schedule::splitK},  {"/c", &Schedule::clusterM},
    {"x", &Schedule::clusterN}, {"/b", &Schedule::band}};

std::string sparselt::toString(const Schedule &schedule) {
  std::string text(schedule.instruction->name);
  for (auto [prefix, field] : kFields)
    text.append(prefix).append(std::to_string(schedule.*field));
  return text;
}

std::optional<Schedule> sparselt::parseSchedule(std::string_view text) {
  Schedule schedule{lookupInstruction(text.substr(0, text.find('/')))};
  if (!schedule.instruction)
    return std::nullopt;
  text.remove_prefix(schedule.instruction->name.size());
  for (auto [prefix, field] : kFields) {
    if (!text.starts_with(prefix))
      return std::nullopt;
    auto [end, error] =
        std::from_chars(text.data() + prefix.size(), text.data() + text.size(),
                        schedule.*field);
    if (error != std::errc())
      return std::nullopt;
    text.remove_prefix(end - text.data());
  }
  return text.empty() ? std::optional(schedule) : std::nullopt;
}

bool sparselt::needsWorkspace(const Schedule &schedule) {
  return schedule.splitK > 1 && !usesWarpGroups(schedule);
}

namespace {

using Broken = std::optional<std::string>;

bool isPowerOfTwo(int value) { return std::has_single_bit(unsigned(value)); }

std::string mustBeMultiple(const char *what, int multiple, int value) {
  return "the tile's " + std::string(what) + " must be a multiple of " +
         std::to_string(multiple) + ", but is " + std::to_string(value);
}

Broken checkWaves(const Target &target, const Schedule &schedule) {
  const Instruction &instruction = *schedule.instruction;
  if (!isPowerOfTwo(schedule.wavesM) || !isPowerOfTwo(schedule.wavesN) ||
      getThreads(target, schedule) > 1024)
    return "wave counts must be powers of two, with at most 1024 threads";
  if (int step = instruction.m * schedule.wavesM; schedule.tileM % step)
    return mustBeMultiple("m", step, schedule.tileM);
  if (int step = instruction.n * schedule.wavesN; schedule.tileN % step)
    return mustBeMultiple("n", step, schedule.tileN);
  if (!target.isAmd() && schedule.stages < 2)
    return "mma.sp needs at least two stages";
  if (schedule.clusterM * schedule.clusterN > 1)
    return "only wgmma schedules have clusters";
  return std::nullopt;
}

Broken checkWarpGroups(const MatmulShape &shape, const Schedule &schedule) {
  int groups = schedule.wavesM / 4;
  if (schedule.wavesM % 4 || groups > 3 || schedule.wavesN != 1)
    return "wgmma needs waves = [4, 1], [8, 1] or [12, 1]";
  if (schedule.tileM % (64 * groups))
    return mustBeMultiple("m", 64 * groups, schedule.tileM);
  if (int step = std::max(16, 8 * schedule.clusterM); schedule.tileN % step)
    return mustBeMultiple("n", step, schedule.tileN);
  RowBytes row = getRowBytes(schedule);
  if (schedule.tileM > 256 || schedule.tileN > 256 || row.dense < 128)
    return "wgmma needs a tile of at most 256x256, and 128 bytes of k a step";
  // ptxas fits one instruction into the registers that a thread starts with.
  if (groups == 3 && schedule.tileN > 192)
    return "three warp groups need a tile whose n is at most 192";
  if (schedule.stages < 2)
    return "wgmma needs at least two stages";

  int sharers = schedule.clusterM * schedule.clusterN;
  if (!isPowerOfTwo(sharers) || sharers > 4 || schedule.splitK > 8)
    return "a cluster has 1, 2 or 4 tiles, or up to 8 parts of K";
  if (schedule.splitK > 1 &&
      (sharers > 1 || row.positions < kMinTensorMapRowBytes))
    return "a split K needs a cluster of its own, and 16 bytes of positions a "
           "row and step";

  for (MatmulShape::Operand operand : {shape.values, shape.dense}) {
    if (operand.alignment < 16)
      return "wgmma needs 16-byte aligned factors";
    if (operand.rowsAreContiguous &&
        (getBytes(shape.input) != 2 || schedule.tileK > 256))
      return "wgmma transposes 16-bit types only, and at most 256 k a step";
  }
  if (shape.positions.rowsAreContiguous || shape.positions.alignment < 4 ||
      shape.positions.lineMultiple < 4)
    return "wgmma needs rows of positions that are multiples of 4 bytes";
  return std::nullopt;
}

} // namespace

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
        return schedule.*field.second < 1 || schedule.*field.second > 512;
      }))
    return "every number of a schedule must be from 1 to 512";
  if (!isPowerOfTwo(schedule.tileK) || schedule.tileK < instruction.k)
    return "the tile's k must be a power of two, and at least " +
           std::to_string(instruction.k);
  if (schedule.stages > 16 || schedule.splitK > 32)
    return "there can be at most 16 stages and 32 parts of K";
  if (Broken rule = usesWarpGroups(schedule) ? checkWarpGroups(shape, schedule)
                                             : checkWaves(target, schedule))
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
