//===- Memory.h - Device memory between guard bytes -------------*- C++ -*-===//

#ifndef SPARSELT_TEST_SUPPORT_MEMORY_H
#define SPARSELT_TEST_SUPPORT_MEMORY_H

#include "test/Support/Device.h"

namespace sparselt::test {

/// How a matrix lies in memory. All distances are in elements.
struct Placement {
  bool columnMajor = false;
  /// What the leading dimension and the batch stride have beyond the least.
  int64_t padding = 0, batchPadding = 0;
  /// The distance from an aligned address.
  int offset = 0;
  /// Whether all batches share one matrix.
  bool broadcast = false;
};

/// A line is a row of a row-major matrix, or a column of a column-major one.
struct MatrixLayout {
  Format format;
  Shape shape;
  Placement placement;

  int64_t getLineCount() const {
    return placement.columnMajor ? shape.cols : shape.rows;
  }
  int64_t getLineLength() const {
    return placement.columnMajor ? shape.rows : shape.cols;
  }
  int64_t getLineStride() const { return getLineLength() + placement.padding; }
  int64_t getBatchStride() const {
    return placement.broadcast
               ? 0
               : getLineCount() * getLineStride() + placement.batchPadding;
  }
};

/// What lies around a matrix and in its padding.
enum class Guard {
  /// These two spoil any result that they leak into.
  NaN,
  Infinity,
  /// A finite value, so that a stray store shows even if it stores a NaN.
  Pattern,
  /// NaN in the padding, but the allocation ends with the last element. Then
  /// the simulator or a sanitizer sees even a stray load whose value is unused.
  Tight,
};

/// NaN, or in a format without one, a number that is seldom right.
Matrix makePoison(Format format, Shape shape);

class Allocation {
public:
  explicit Allocation(size_t bytes)
      : base(static_cast<uint8_t *>(Driver::get().allocate(bytes))) {}
  Allocation(const Allocation &) = delete;
  ~Allocation() {
    succeeds([&] { Driver::get().free(base); });
  }

  uint8_t *get() const { return base; }

private:
  uint8_t *base;
};

/// Touches only the lines and their surroundings, so strides may be huge.
class DeviceMatrix {
public:
  explicit DeviceMatrix(const Matrix &content, Placement placement = {},
                        Guard guard = Guard::NaN);

  /// A poisoned matrix for a kernel to write.
  static DeviceMatrix makeOutput(const MatrixLayout &layout) {
    return DeviceMatrix(makePoison(layout.format, layout.shape),
                        layout.placement, Guard::Pattern);
  }

  void *getData() const { return memory->get() + start; }
  const MatrixLayout &getLayout() const { return layout; }
  sparseltMatrix getView() const;

  void write(const Matrix &content);
  /// Fails the test if anything but the elements has changed.
  Matrix read(const char *name) const;
  /// Fails the test unless all is as it was last written.
  void expectUnchanged(const char *name) const;

private:
  /// The bytes of all pieces, one after another.
  using Image = std::vector<uint8_t>;

  /// Neighbouring lines with the guards between and around them.
  struct Piece {
    int64_t inMemory, inImage, bytes;
  };

  /// Calls `visit(batch, row, col, offset in the image)`.
  template <typename Visit>
  void forEachElement(Visit visit) const;
  Image render(const Matrix &content) const;
  Image download() const;
  void expectSame(const Image &found, const Image &expected,
                  const std::string &what) const;

  MatrixLayout layout;
  uint32_t filler;
  int64_t start;
  std::vector<Piece> pieces;
  std::vector<int64_t> linesInImage;
  std::optional<Allocation> memory;
  Image written;
};

/// Fails the test, showing the first difference, unless all bits are equal.
void expectSameBits(const Matrix &found, const Matrix &expected,
                    const char *name);

class Workspace {
public:
  explicit Workspace(size_t bytes, int offset = 0);

  /// Null if there are no bytes, as from most allocators.
  void *getData() const { return bytes ? memory.get() + start : nullptr; }
  size_t getSize() const { return bytes; }

  void poison(uint8_t byte);
  void expectIntactGuards() const;

private:
  size_t bytes, start;
  Allocation memory;
};

} // namespace sparselt::test

#endif // SPARSELT_TEST_SUPPORT_MEMORY_H
