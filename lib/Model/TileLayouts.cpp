//===- TileLayouts.cpp - Dealing tiles to threads -------------------------===//

#include "sparselt/Model/TileLayouts.h"
#include "sparselt/Model/Instruction.h"

#include <algorithm>
#include <bit>

using namespace sparselt;

static int log2(int value) { return std::countr_zero(unsigned(value)); }

FragmentLayouts sparselt::getFragmentLayouts(const Instruction &instruction,
                                             int wavesM, int wavesN,
                                             int tileK) {
  int sets = std::min(instruction.getNumSets(), tileK / instruction.k);
  int k = instruction.k * sets;
  int perByte = getColumnsPerPositionByte(instruction.elementBytes);

  Layout positions = instruction.positions;
  auto isUnused = [&](Coord step) { return step.col >= k / perByte; };
  std::erase_if(positions.element, isUnused);
  std::ranges::replace_if(positions.thread, isUnused, Coord{});

  // The product stays the same if all operands reorder their groups along k
  // alike. Take the order in which a lane's positions are adjacent in memory,
  // which also joins its values for the sets into longer runs.
  std::vector<int> order;
  for (int step = 1; step < perByte; step *= 2)
    order.push_back(step);
  for (Coord step : positions.element + positions.thread)
    if (step.col)
      order.push_back(step.col * perByte);
  auto reorder = [&](Layout layout, int columnsPerElement) {
    for (Steps *steps : {&layout.element, &layout.thread})
      for (Coord &step : *steps)
        if (step.col) {
          auto found = std::ranges::find(order, step.col * columnsPerElement);
          step.col = (1 << (found - order.begin())) / columnsPerElement;
        }
    return layout;
  };
  auto withSets = [&](Layout layout, int columnsPerElement) {
    layout.element =
        layout.element +
        getSteps(1, instruction.k / columnsPerElement, k / columnsPerElement);
    return reorder(layout, columnsPerElement);
  };

  // Waves interleave, so every block of atoms involves all of them.
  Steps downM = getSteps(0, instruction.m, instruction.m * wavesM);
  Steps sameM(log2(wavesM)), sameN(log2(wavesN));
  auto withWaves = [](Layout layout, const Steps &waves) {
    layout.thread = layout.thread + waves;
    return layout;
  };
  int n = instruction.n;
  return {.values = withWaves(withSets(instruction.values, 2), downM + sameN),
          .positions = withWaves(reorder(positions, perByte), downM + sameN),
          .dense = withWaves(withSets(instruction.dense, 1),
                             sameM + getSteps(0, n, n * wavesN)),
          .accumulator = withWaves(instruction.accumulator,
                                   downM + getSteps(1, n, n * wavesN)),
          .sets = sets};
}

/// The largest atom that tiles `shape`.
static Coord getLargestAtom(Coord shape) {
  return {getPowerOfTwoPart(shape.row), getPowerOfTwoPart(shape.col)};
}

Layout sparselt::getCoalescedLayout(Coord shape, int elementBytes, int axis,
                                    int threads, int maxBytes) {
  Coord atom = getLargestAtom(shape);
  int run = std::clamp(atom.row * atom.col / threads, 4 / elementBytes,
                       maxBytes / elementBytes);
  run = std::min(run, atom[axis]);
  Steps thread =
      getSteps(axis, run, atom[axis]) + getSteps(1 - axis, 1, atom[1 - axis]);
  thread.resize(log2(threads));
  return {.element = getSteps(axis, 1, run), .thread = thread};
}

Layout sparselt::getTransposingLayout(Coord shape, int elementBytes,
                                      int threads) {
  Coord atom = getLargestAtom(shape);
  int share = atom.row * atom.col / threads;
  int word = 4 / elementBytes, widest = kMaxAccessBytes / elementBytes;
  int rows = std::min(std::clamp(share / word, word, widest), atom.row);
  int cols = std::min(std::clamp(share / rows, word, widest), atom.col);

  // Four lanes along the rows keep loads coalesced, and the next four along
  // the columns leave the swizzle enough to spread the writes over the banks.
  int nearRows = std::min(4 * rows, atom.row);
  int nearCols = std::min(4 * cols, atom.col);
  Steps thread = getSteps(0, rows, nearRows) + getSteps(1, cols, nearCols) +
                 getSteps(0, nearRows, atom.row) +
                 getSteps(1, nearCols, atom.col);
  thread.resize(log2(threads));
  return {.element = getSteps(0, 1, rows) + getSteps(1, 1, cols),
          .thread = thread};
}

SharedAccess sparselt::getVectorAccess(const Layout &layout, int elementBytes,
                                       int axis, bool isWrite) {
  int bytes = layout.getRunLength(axis) * elementBytes;
  return {layout, std::min(bytes, kMaxAccessBytes), isWrite};
}

/// gfx950 lets 16 lanes, which hold 16 rows, read four columns of 16 bits. Each
/// gives the address of four of the rows in one column.
static std::optional<MatrixAccess> getTransposingRead(const Layout &layout) {
  Steps rows = getSteps(0, 1, 16);
  if (layout.getRunLength(1) < 4 || layout.thread.size() < rows.size() ||
      !std::equal(rows.begin(), rows.end(), layout.thread.begin()))
    return std::nullopt;
  Steps addresses = layout.thread;
  std::ranges::copy(getSteps(0, 4, 16) + getSteps(1, 1, 4), addresses.begin());
  return MatrixAccess{.word = {col(1)},
                      .blocks = {col(2)},
                      .addresses = addresses,
                      .transposed = true,
                      .bytes = 8};
}

std::optional<MatrixAccess> sparselt::getMatrixAccess(const Target &target,
                                                      const Layout &layout,
                                                      int elementBytes,
                                                      int axis, bool isWrite) {
  if (target.generation == Generation::CDNA4 && elementBytes == 2 &&
      axis == 0 && !isWrite)
    return getTransposingRead(layout);
  if (target.isAmd() || (isWrite && target.generation != Generation::Hopper) ||
      layout.thread.size() < 5 || layout.getRunLength(axis) * elementBytes > 4)
    return std::nullopt;

  // A quad of lanes holds 16 bytes along the columns, and eight quads hold
  // neighbouring rows.
  int perWord = 4 / elementBytes;
  MatrixAccess access{.word = getSteps(1, 1, perWord), .transposed = axis == 0};
  Steps quad = getSteps(1, perWord, 4 * perWord), rows = getSteps(0, 1, 8);
  if (!std::ranges::equal(quad + rows, std::span(layout.thread).first(5)) ||
      layout.getRunLength(1) != perWord ||
      (access.transposed && (elementBytes != 2 || !isWrite)))
    return std::nullopt;

  for (Coord step : layout.element)
    if (access.blocks.size() < 2 && !std::ranges::contains(access.word, step))
      access.blocks.push_back(step);
  access.addresses =
      (access.transposed ? access.word + quad : rows) + access.blocks;
  access.addresses.resize(5);
  access.addresses.insert(access.addresses.end(), layout.thread.begin() + 5,
                          layout.thread.end());
  return access;
}

SharedAccess sparselt::getSharedAccess(const Target &target,
                                       const Layout &layout, int elementBytes,
                                       int axis, bool isWrite) {
  if (auto matrix =
          getMatrixAccess(target, layout, elementBytes, axis, isWrite))
    return {{.thread = matrix->addresses}, matrix->bytes, isWrite};
  return getVectorAccess(layout, elementBytes, axis, isWrite);
}
