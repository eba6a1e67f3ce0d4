//===- Route.h - How a factor reaches the matrix instructions ---*- C++ -*-===//
//
// Routes follow from the schedule and from where an operand lies, so that the
// model and `--sparselt-pipeline-loops` agree on them. Warp groups have none.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_MODEL_ROUTE_H
#define SPARSELT_MODEL_ROUTE_H

#include "sparselt/Model/Layout.h"
#include "sparselt/Model/Schedule.h"

namespace sparselt {

/// In the order of `tile.mma`'s operands.
enum class Factor : uint8_t { Values, Positions, Dense };
inline constexpr Factor kFactors[] = {Factor::Values, Factor::Positions,
                                      Factor::Dense};

const MatmulShape::Operand &getOperand(const MatmulShape &shape, Factor factor);

/// What one K step takes of a factor.
struct FactorTile {
  int rows, rowBytes;
  /// The waves that need each element.
  int readers;

  int getBytes() const { return rows * rowBytes; }
};
FactorTile getFactorTile(const Schedule &schedule, Factor factor);

struct Route {
  enum Kind : uint8_t {
    /// Into the registers of the one wave that needs it.
    Streamed,
    /// Straight into shared memory.
    Copied,
    /// Into shared memory by way of registers.
    Staged,
  };
  Kind kind;
  /// The axis along which shared memory is contiguous. It is 0 only if the chip
  /// can transpose while it reads.
  int sharedAxis = 1;
  /// What a lane moves at once, if the chip leaves no choice.
  int copyBytes = 0;
};
Route getRoute(const Target &target, const Schedule &schedule, Factor factor,
               const MatmulShape::Operand &operand);

} // namespace sparselt

#endif // SPARSELT_MODEL_ROUTE_H
