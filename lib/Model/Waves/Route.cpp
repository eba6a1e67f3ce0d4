//===- Route.cpp - How a factor reaches the matrix instructions -----------===//

#include "sparselt/Model/Route.h"
#include "Model/Family.h"
#include "sparselt/Model/TileLayouts.h"

#include <algorithm>

using namespace sparselt;

/// With fewer, a copy has less than a whole step to land.
static constexpr int kMinAmdCopyStages = 3;
/// Each streamed load of a row has its own mask for the end of K. Narrower ones
/// would have more masks than there are scalar registers.
static constexpr int kMinStreamedBytes = 8;
static constexpr int kWordBytes = 4;

const MatmulShape::Operand &sparselt::getOperand(const MatmulShape &shape,
                                                 Factor factor) {
  if (factor == Factor::Dense)
    return shape.dense;
  return factor == Factor::Values ? shape.values : shape.positions;
}

FactorTile sparselt::getFactorTile(const Schedule &schedule, Factor factor) {
  RowBytes row = getRowBytes(schedule);
  if (factor == Factor::Dense)
    return {schedule.tileN, row.dense, schedule.wavesM};
  return {schedule.tileM, factor == Factor::Values ? row.values : row.positions,
          schedule.wavesN};
}

/// What each lane can take of a copy on gfx950, or 0. Every lane must have a
/// share, and only positions are few enough to go by single words.
static int getAmdCopyBytes(const Target &target, const Schedule &schedule,
                           Factor factor, const MatmulShape::Operand &operand) {
  FactorTile tile = getFactorTile(schedule, factor);
  int share = getPowerOfTwoPart(tile.getBytes()) / getThreads(target, schedule);
  int bytes = std::min({share, tile.rowBytes, operand.getAccessBytes()});
  // The positions of 32 rows conflict unless single words are swizzled.
  if (bytes == kMaxAccessBytes &&
      (factor != Factor::Positions || schedule.instruction->m < 32))
    return bytes;
  return factor == Factor::Positions && bytes >= kWordBytes ? kWordBytes : 0;
}

Route sparselt::getRoute(const Target &target, const Schedule &schedule,
                         Factor factor, const MatmulShape::Operand &operand) {
  bool isAlongK = !operand.rowsAreContiguous;
  if (!target.isAmd()) {
    bool copies = schedule.stages > 1 && isAlongK &&
                  operand.getAccessBytes() >= kWordBytes;
    return {copies ? Route::Copied : Route::Staged};
  }
  bool isWide = factor == Factor::Positions ||
                operand.getAccessBytes() >= kMinStreamedBytes;
  if (isAlongK && isWide && getFactorTile(schedule, factor).readers == 1)
    return {Route::Streamed};

  bool readsTransposed =
      factor != Factor::Positions && schedule.instruction->elementBytes == 2;
  if (target.generation != Generation::CDNA4 || !(isAlongK || readsTransposed))
    return {Route::Staged};
  int bytes = schedule.stages >= kMinAmdCopyStages && operand.hasSmallStrides
                  ? getAmdCopyBytes(target, schedule, factor, operand)
                  : 0;
  return {.kind = bytes ? Route::Copied : Route::Staged,
          .sharedAxis = isAlongK ? 1 : 0,
          .copyBytes = bytes};
}
