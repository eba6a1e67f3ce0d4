//===- Constants.cpp - Pruning and packing at compile time ----------------===//
//
// Weights have up to a billion elements, so this works on their raw bits.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Constants.h"
#include "sparselt/Dialect/SparseLt.h"
#include "sparselt/Model/Layout.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace sparselt;

namespace {
/// The elements along k of which half are kept, as unsigned `Bits`.
template <typename Bits>
struct Group {
  static constexpr int kSize = getColumnsPerPositionByte(sizeof(Bits)) / 2;

  std::array<Bits, kSize> elements;
  /// One bit for each element.
  unsigned nonZeros;
  /// Its place among all groups, row by row.
  int64_t number;
};
} // namespace

/// The nibble of a group of four, by the mask of its non-zeros.
static constexpr uint8_t kNibbles[] = {0xE, 0xC, 0xD, 0x4, 0xE, 0x8, 0x9, 0x4,
                                       0xE, 0xC, 0xD, 0x4, 0xE, 0x8, 0x9, 0x4};

static int getElementBytes(ShapedType type) {
  return getByteWidth(type.getElementType());
}

std::optional<ConstantMatrix> ConstantMatrix::get(Attribute attr,
                                                  ArrayRef<unsigned> order) {
  ConstantMatrix matrix;
  ArrayRef<char> bytes;
  if (auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(attr)) {
    bytes = dense.getRawData();
    matrix.isSplat = dense.isSplat();
  } else if (auto blob = dyn_cast_if_present<DenseResourceElementsAttr>(attr)) {
    bytes = blob.getData();
  } else {
    return std::nullopt;
  }
  ShapedType type = cast<ElementsAttr>(attr).getShapedType();
  uint64_t size = getElementBytes(type);
  for (uint64_t side : type.getShape())
    size = llvm::SaturatingMultiply(size, side);
  if (!matrix.isSplat && bytes.size() != size)
    return std::nullopt;

  matrix.source = attr;
  matrix.data = bytes.data();
  matrix.order.assign(order);
  if (order.empty())
    llvm::append_range(matrix.order, llvm::seq<unsigned>(type.getRank()));
  SmallVector<int64_t> shape, strides = computeSuffixProduct(type.getShape());
  for (auto [index, dimension] : llvm::enumerate(matrix.order)) {
    shape.push_back(type.getDimSize(dimension));
    matrix.sizes[3 - type.getRank() + index] = shape.back();
    matrix.strides[3 - type.getRank() + index] = strides[dimension];
  }
  matrix.type = RankedTensorType::get(shape, type.getElementType());
  if (matrix.isSplat) {
    matrix.sizes = {1, 1, getColumnsPerPositionByte(getElementBytes(type))};
    matrix.strides = {};
  }
  return matrix;
}

/// Visits the groups of a tile of `size` whose first group has the number
/// `first`.
template <typename Bits, typename Visitor>
static bool visitTile(const char *data, Coord size, int64_t rowStride,
                      int64_t columnStride, int64_t groupsPerRow,
                      Bits magnitude, int64_t first, Visitor &visit) {
  Group<Bits> group;
  for (int64_t row = 0; row < size.row; ++row) {
    group.number = first + row * groupsPerRow;
    for (int64_t column = 0; column < size.col;
         column += group.kSize, ++group.number) {
      group.nonZeros = 0;
#pragma GCC unroll 4
      for (int i = 0; i < group.kSize; ++i) {
        int64_t place = row * rowStride + (column + i) * columnStride;
        std::memcpy(&group.elements[i], data + place * sizeof(Bits),
                    sizeof(Bits));
        group.nonZeros |= ((group.elements[i] & magnitude) != 0) << i;
      }
      if (!visit(group))
        return false;
    }
  }
  return true;
}

/// Stops when `visit` returns false.
template <typename Visitor>
void ConstantMatrix::forEachGroup(Visitor visit) const {
  bool hasNegativeZero =
      !isa<IntegerType, Float8E4M3FNUZType, Float8E5M2FNUZType>(
          type.getElementType());
  auto run = [&]<typename Bits>(Group<Bits> group) {
    Bits magnitude = std::numeric_limits<Bits>::max() >> hasNegativeZero;
    auto [batches, rows, columns] = sizes;
    auto [batchStride, rowStride, columnStride] = strides;
    int64_t groups = columns / group.kSize;
    // Where rows are contiguous, the lines of a tile would evict each other
    // from the cache, so they are first copied to a buffer with a kinder
    // stride.
    constexpr int64_t kRows = 512, kColumns = 256, kStride = kRows + 32;
    bool isStaged = rowStride == 1 && columnStride != 1;
    int64_t width = isStaged ? kColumns : 1 << 30;
    std::vector<Bits> stage(isStaged ? std::min(columns, kColumns) * kStride
                                     : 0);
    for (int64_t batch = 0; batch < batches && groups && rows; ++batch)
      for (int64_t top = 0; top < rows; top += kRows)
        for (int64_t left = 0; left < columns; left += width) {
          Coord size{int(std::min(kRows, rows - top)),
                     int(std::min(width, columns - left))};
          const char *tile = data + (batch * batchStride + top * rowStride +
                                     left * columnStride) *
                                        sizeof(Bits);
          for (int64_t column = 0; isStaged && column < size.col; ++column)
            std::memcpy(&stage[column * kStride],
                        tile + column * columnStride * sizeof(Bits),
                        size.row * sizeof(Bits));
          if (!visitTile(
                  isStaged ? reinterpret_cast<char *>(stage.data()) : tile,
                  size, rowStride, isStaged ? kStride : columnStride, groups,
                  magnitude, (batch * rows + top) * groups + left / group.kSize,
                  visit))
            return;
        }
  };
  if (getElementBytes(type) == 1)
    run(Group<uint8_t>());
  else if (getElementBytes(type) == 2)
    run(Group<uint16_t>());
  else
    run(Group<uint32_t>());
}

TypedAttr ConstantMatrix::create(RankedTensorType type, StringRef suffix,
                                 function_ref<void(char *)> fill) const {
  constexpr size_t kAlignment = 16;
  size_t size =
      isSplat ? kAlignment : type.getNumElements() * getElementBytes(type);
  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(size, kAlignment);
  fill(blob.getMutableData().data());
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(source))
    return DenseResourceElementsAttr::get(
        type, (resource.getRawHandle().getKey() + suffix).str(),
        std::move(blob));
  return cast<TypedAttr>(DenseElementsAttr::getFromRawBuffer(
      type, blob.getData().take_front(isSplat ? getElementBytes(type) : size)));
}

std::optional<SmallVector<int64_t>> ConstantMatrix::findBrokenGroup() const {
  std::optional<int64_t> start;
  forEachGroup([&](const auto &group) {
    // One bit for each mask with too many non-zeros.
    if ((group.kSize == 4 ? 0xE880 : 0x8) >> group.nonZeros & 1)
      start = group.number * group.kSize;
    return !start;
  });
  if (!start)
    return std::nullopt;
  SmallVector<int64_t> indices(order.size());
  for (auto [dimension, index] : llvm::zip_equal(
           order, delinearize(*start, computeSuffixProduct(type.getShape()))))
    indices[dimension] = index;
  return indices;
}

std::pair<TypedAttr, TypedAttr> ConstantMatrix::compress() const {
  auto getPart = [&](int columns, Type element) {
    SmallVector<int64_t> shape(type.getShape());
    shape.back() /= columns;
    return RankedTensorType::get(shape, element);
  };
  auto pack = [&](char *values, char *positions) {
    forEachGroup([&]<typename Bits>(const Group<Bits> &group) {
      constexpr int kKept = Group<Bits>::kSize / 2;
      // An f32 counts as its two halves.
      unsigned nibble =
          kNibbles[kKept == 2 ? group.nonZeros : (group.nonZeros & 1) * 0b11];
#pragma GCC unroll 4
      for (int slot = 0; slot < kKept; ++slot) {
        unsigned position = (nibble >> 2 * slot & 3) * kKept / 2;
        Bits kept = group.elements[position] * (group.nonZeros >> position & 1);
        std::memcpy(values + (group.number * kKept + slot) * sizeof(Bits),
                    &kept, sizeof(Bits));
      }
      char &byte = positions[group.number / 2];
      byte = group.number % 2 ? byte | nibble << 4 : nibble;
      return true;
    });
  };
  TypedAttr positions;
  TypedAttr values =
      create(getPart(2, type.getElementType()), "_values", [&](char *kept) {
        positions =
            create(getPart(getColumnsPerPositionByte(getElementBytes(type)),
                           IntegerType::get(type.getContext(), 8)),
                   "_positions", [&](char *bytes) { pack(kept, bytes); });
      });
  return {values, positions};
}

/// The magnitude of every element of 8 or 16 bits, by those bits.
static std::vector<float> getMagnitudes(Type element) {
  unsigned width = element.getIntOrFloatBitWidth();
  auto real = dyn_cast<FloatType>(element);
  std::vector<float> magnitudes(width <= 16 ? 1 << width : 0);
  for (auto [bits, magnitude] : llvm::enumerate(magnitudes))
    magnitude =
        std::abs(real ? APFloat(real.getFloatSemantics(), APInt(width, bits))
                            .convertToFloat()
                      : int8_t(bits));
  return magnitudes;
}

/// The mask of the elements that pruning keeps.
template <typename Bits>
static unsigned findBestHalf(const Group<Bits> &group,
                             ArrayRef<float> magnitudes) {
  unsigned kept = 1;
  float best = -1;
  auto consider = [&](unsigned mask, float score) {
    kept = score > best ? mask : kept;
    best = score > best ? score : best;
  };
  for (int i = 0; i < group.kSize; ++i) {
    if constexpr (sizeof(Bits) == sizeof(float))
      consider(1 << i, std::abs(llvm::bit_cast<float>(group.elements[i])));
    else
      for (int j = i + 1; j < group.kSize; ++j)
        consider(1 << i | 1 << j,
                 magnitudes[group.elements[i]] + magnitudes[group.elements[j]]);
  }
  return kept;
}

TypedAttr ConstantMatrix::prune() const {
  if (isSplat)
    return {};
  std::vector<float> magnitudes = getMagnitudes(type.getElementType());
  return create(type, "_pruned", [&](char *pruned) {
    forEachGroup([&](auto group) {
      unsigned kept = findBestHalf(group, magnitudes);
      for (int i = 0; i < group.kSize; ++i)
        group.elements[i] *= kept >> i & 1;
      std::memcpy(pruned + group.number * sizeof(group.elements),
                  group.elements.data(), sizeof(group.elements));
      return true;
    });
  });
}
