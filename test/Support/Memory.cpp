//===- Memory.cpp - Device memory between guard bytes ---------------------===//

#include "test/Support/Memory.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <gtest/gtest.h>

namespace sparselt::test {
namespace {

constexpr int64_t kGuardBytes = 256;
constexpr uint8_t kPatternByte = 0xa5;

uint32_t repeatByte(Format format, uint8_t byte) {
  return byte * 0x01010101u >> (32 - 8 * getBytes(format));
}

uint32_t getFiller(Format format, Guard guard) {
  if (guard == Guard::Pattern)
    return repeatByte(format, kPatternByte);
  // Bytes may stand for a compressed buffer, in which 0xff makes both NaNs and
  // illegal positions.
  if (isInteger(format))
    return repeatByte(format, 0xff);
  uint32_t infinity = encode(format, INFINITY);
  return guard == Guard::Infinity ? infinity : encode(format, NAN);
}

/// A copy of constant size compiles to one move.
void copyElement(void *to, const void *from, int bytes) {
  if (bytes == 1)
    std::memcpy(to, from, 1);
  else if (bytes == 2)
    std::memcpy(to, from, 2);
  else
    std::memcpy(to, from, 4);
}

} // namespace

Matrix makePoison(Format format, Shape shape) {
  return {format, shape, isInteger(format) ? -99 : NAN};
}

DeviceMatrix::DeviceMatrix(const Matrix &content, Placement placement,
                           Guard guard)
    : layout{content.format, content.shape, placement},
      filler(getFiller(content.format, guard)) {
  int bytes = getBytes(layout.format);
  int64_t margin = guard == Guard::Tight ? 0 : kGuardBytes;
  start = margin + placement.offset * bytes;
  auto getLineStart = [&](int64_t batch, int64_t line) {
    return start + bytes * (batch * layout.getBatchStride() +
                            line * layout.getLineStride());
  };
  int64_t lineBytes = layout.getLineLength() * bytes;
  int64_t size =
      getLineStart(layout.shape.batches - 1, layout.getLineCount() - 1) +
      lineBytes + margin;
  memory.emplace(size);

  pieces.push_back({0, 0, start});
  for (int64_t batch = 0; batch < layout.shape.batches; ++batch) {
    for (int64_t line = 0; line < layout.getLineCount(); ++line) {
      int64_t first = getLineStart(batch, line);
      Piece last = pieces.back();
      if (first - kGuardBytes > last.inMemory + last.bytes)
        pieces.push_back({first - kGuardBytes, last.inImage + last.bytes, 0});
      Piece &piece = pieces.back();
      piece.bytes =
          std::min(first + lineBytes + kGuardBytes, size) - piece.inMemory;
      linesInImage.push_back(piece.inImage + first - piece.inMemory);
    }
  }
  write(content);
}

sparseltMatrix DeviceMatrix::getView() const {
  bool columnMajor = layout.placement.columnMajor;
  return {.data = getData(),
          .type = getSparseLtType(layout.format),
          .rowStride = columnMajor ? 1 : layout.getLineStride(),
          .columnStride = columnMajor ? layout.getLineStride() : 1,
          .batchStride = layout.getBatchStride()};
}

template <typename Visit>
void DeviceMatrix::forEachElement(Visit visit) const {
  int bytes = getBytes(layout.format);
  bool columnMajor = layout.placement.columnMajor;
  int64_t lines = layout.getLineCount();
  forEachIndex({layout.shape.batches, lines, layout.getLineLength()},
               [&](int64_t batch, int64_t line, int64_t index) {
                 visit(batch, columnMajor ? index : line,
                       columnMajor ? line : index,
                       linesInImage[batch * lines + line] + index * bytes);
               });
}

DeviceMatrix::Image DeviceMatrix::render(const Matrix &content) const {
  int bytes = getBytes(layout.format);
  Image image(pieces.back().inImage + pieces.back().bytes);
  for (size_t offset = 0; offset < image.size(); offset += bytes)
    copyElement(&image[offset], &filler, bytes);
  forEachElement([&](int64_t batch, int64_t row, int64_t col, int64_t offset) {
    uint32_t bits = content.at(batch, row, col);
    copyElement(&image[offset], &bits, bytes);
  });
  return image;
}

DeviceMatrix::Image DeviceMatrix::download() const {
  Image image(written.size());
  for (const Piece &piece : pieces)
    Driver::get().copy(&image[piece.inImage], memory->get() + piece.inMemory,
                       piece.bytes);
  return image;
}

void DeviceMatrix::write(const Matrix &content) {
  written = render(content);
  for (const Piece &piece : pieces)
    Driver::get().copy(memory->get() + piece.inMemory, &written[piece.inImage],
                       piece.bytes);
}

Matrix DeviceMatrix::read(const char *name) const {
  int bytes = getBytes(layout.format);
  Image image = download();
  Matrix content(layout.format, layout.shape);
  forEachElement([&](int64_t batch, int64_t row, int64_t col, int64_t offset) {
    copyElement(&content.at(batch, row, col), &image[offset], bytes);
  });
  expectSame(image, render(content), std::string("a guard of ") + name);
  return content;
}

void DeviceMatrix::expectUnchanged(const char *name) const {
  expectSame(download(), written, name);
}

void DeviceMatrix::expectSame(const Image &found, const Image &expected,
                              const std::string &what) const {
  if (found == expected)
    return;
  int64_t offset = std::ranges::mismatch(found, expected).in1 - found.begin();
  const Piece &piece = *std::ranges::find_if(pieces, [&](const Piece &piece) {
    return offset < piece.inImage + piece.bytes;
  });
  ADD_FAILURE() << what << " was overwritten, first at byte "
                << piece.inMemory + offset - piece.inImage - start
                << " from element 0; the leading dimension is "
                << layout.getLineStride();
}

void expectSameBits(const Matrix &found, const Matrix &expected,
                    const char *name) {
  ASSERT_TRUE(found.shape == expected.shape) << name;
  auto [wrong, right] = std::ranges::mismatch(found.bits, expected.bits);
  if (wrong == found.bits.end())
    return;
  int64_t index = wrong - found.bits.begin();
  int64_t rows = found.shape.rows, cols = found.shape.cols;
  ADD_FAILURE() << name << "[" << index / cols / rows << "]["
                << index / cols % rows << "][" << index % cols << "] is 0x"
                << std::hex << *wrong << ", expected 0x" << *right;
}

Workspace::Workspace(size_t bytes, int offset)
    : bytes(bytes), start(kGuardBytes + offset),
      memory(start + bytes + kGuardBytes) {
  Driver::get().fill(memory.get(), kPatternByte, start + bytes + kGuardBytes);
}

void Workspace::poison(uint8_t byte) {
  if (bytes != 0)
    Driver::get().fill(getData(), byte, bytes);
}

void Workspace::expectIntactGuards() const {
  for (size_t offset : {start - kGuardBytes, start + bytes}) {
    uint8_t guard[kGuardBytes];
    Driver::get().copy(guard, memory.get() + offset, kGuardBytes);
    EXPECT_EQ(std::ranges::count(guard, kPatternByte), kGuardBytes)
        << "a guard of the workspace was overwritten";
  }
}

} // namespace sparselt::test
