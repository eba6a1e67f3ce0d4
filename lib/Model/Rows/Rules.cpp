//===- Rules.cpp - The text of an spmm's schedule, and its rules ----------===//

#include "Model/Family.h"
#include "Model/Fields.h"
#include "sparselt/Model/RowSchedule.h"

using namespace sparselt;

static constexpr Field<RowSchedule> kRowFields[] = {
    {"", &RowSchedule::rows},         {"x", &RowSchedule::columns},
    {"x", &RowSchedule::run},         {"/l", &RowSchedule::rowLanes},
    {"x", &RowSchedule::columnLanes}, {"x", &RowSchedule::depthLanes},
    {"/u", &RowSchedule::unroll},     {"/p", &RowSchedule::piece},
    {"/r", &RowSchedule::repack},     {"/o", &RowSchedule::occupancy}};

std::string sparselt::toString(const RowSchedule &schedule) {
  return printFields(schedule, kRowFields);
}

std::optional<RowSchedule> sparselt::parseRowSchedule(std::string_view text) {
  RowSchedule schedule;
  return parseFields(text, schedule, kRowFields) ? std::optional(schedule)
                                                 : std::nullopt;
}

std::optional<std::string> sparselt::findBrokenRule(const Target &target,
                                                    const RowShape &shape,
                                                    const RowSchedule &s) {
  for (int number : {s.rows, s.columns, s.run, s.unroll})
    if (number < 1 || number > 16)
      return "the patch, the run and the unrolling must be from 1 to 16";
  if (s.rows > shape.blockSize)
    return "a patch must not be taller than a block";
  if (shape.isCsr() ? !isPowerOfTwo(s.run) : shape.blockSize % s.run)
    return "the run must divide the block size, or in CSR be a power of two";
  if (s.rows * s.columns + s.unroll * s.run * (s.rows + s.columns) > 256)
    return "a thread can hold at most 256 elements";
  for (int lanes : {s.rowLanes, s.columnLanes, s.depthLanes})
    if (lanes < 1 || lanes > 1024 || !isPowerOfTwo(lanes))
      return "the lanes must be powers of two, up to 1024";
  if (s.depthLanes > target.waveSize || s.getThreads() % target.waveSize ||
      s.getThreads() > 1024)
    return "a workgroup must be whole waves, of at most 1024 threads in all, "
           "and the depth lanes must fit one";
  if (s.piece < 0 || s.piece > 1 << 20 || (s.piece && !isPowerOfTwo(s.piece)))
    return "a piece must be 0, or a power of two up to 2^20";
  if (s.repack != 0 && s.repack != 1)
    return "repack must be 0 or 1";
  if (s.occupancy < 1 || s.occupancy > 2048 / s.getThreads())
    return "the occupancy must be at least 1, and at most 2048 threads' worth";
  return std::nullopt;
}
