//===- Layout.cpp - From an array's axes to a matrix ----------------------===//

#include "Layout.h"

#include <algorithm>
#include <numeric>

using namespace sparselt::python;

sparseltShape Layout::fold() const {
  return {.batch = hasBatches ? shape.front() : 1,
          .rows = std::reduce(shape.begin() + hasBatches, shape.end() - 1,
                              int64_t{1}, std::multiplies()),
          .k = shape.back()};
}

static void requireBroadcast(const Array &array, Shape shape) {
  Shape own = array.getShape();
  auto stretches = [](int64_t from, int64_t to) {
    return from == 1 || from == to;
  };
  if (own.size() > shape.size() ||
      !std::ranges::equal(own, shape.last(own.size()), stretches))
    array.refuse("has the shape " + toString(own) +
                 ", which does not broadcast to " + toString(shape));
}

std::optional<sparseltMatrix> Layout::describe(const Array &array) const {
  broadcasts ? requireBroadcast(array, shape) : array.requireShape(shape);
  auto [batch, rows, columns] = fold();
  if (!batch || !rows || !columns)
    return sparseltMatrix{.data = array.getData(),
                          .rowStride = std::max<int64_t>(columns, 1),
                          .columnStride = 1,
                          .batchStride = hasBatches};

  int rank = shape.size();
  auto getStride = [&](int axis) -> int64_t {
    axis -= rank - array.getShape().size();
    return axis < 0 || array.getShape()[axis] == 1 ? 0 : array.getStride(axis);
  };
  int64_t rowStride = 0, columnStride = getStride(rank - 1);
  int64_t batchStride = hasBatches ? getStride(0) : 0;
  int64_t foldedRows = 1;
  for (int axis = rank - 2; axis >= hasBatches; foldedRows *= shape[axis--]) {
    if (foldedRows == 1)
      rowStride = getStride(axis);
    else if (shape[axis] > 1 && getStride(axis) != rowStride * foldedRows)
      return std::nullopt;
  }
  // To the C API, a stride of 0 is a broadcast even if it is never applied.
  if (!broadcasts && columns == 1)
    columnStride = 1;
  if (!broadcasts && rows == 1)
    rowStride = columns;

  auto isLines = [&](int64_t along, int64_t across, int64_t length) {
    return along == 1 && (across >= length || (broadcasts && !across));
  };
  bool isScalar = broadcasts && !rowStride && !columnStride;
  if (batchStride < 0 ||
      !(isScalar || isLines(columnStride, rowStride, columns) ||
        isLines(rowStride, columnStride, rows)))
    return std::nullopt;
  return sparseltMatrix{.data = array.getData(),
                        .rowStride = rowStride,
                        .columnStride = columnStride,
                        .batchStride = batchStride};
}
