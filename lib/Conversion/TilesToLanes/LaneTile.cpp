//===- LaneTile.cpp - One thread's share of a tile ------------------------===//

#include "Conversion/TilesToLanes/LaneTile.h"
#include "Support/Intrinsics.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <map>

using namespace mlir;
using namespace sparselt;

static VectorType getWordsType(TileType tile, int elements) {
  Type word = tile.getElementBytes() == 4
                  ? tile.getElementType()
                  : IntegerType::get(tile.getContext(), 32);
  return VectorType::get(llvm::divideCeil(elements * tile.getElementBytes(), 4),
                         word);
}

SmallVector<Type> LaneTile::getPieceTypes(TileType type) {
  Layout layout = type.getLayout();
  return SmallVector<Type>(layout.getAtomOrigins(type.getShape()).size(),
                           ::getWordsType(type, layout.getNumElements()));
}

VectorType LaneTile::getWordsType(int elements) const {
  return ::getWordsType(type, elements);
}

LaneTile::LaneTile(Emitter &b, TileType type, ValueRange pieces)
    : b(b), type(type), layout(type.getLayout()), atom(layout.getAtomShape()),
      perWord(4 / type.getElementBytes()) {
  for (Value piece : pieces)
    for (int index = 0; index < layout.getNumElements(); ++index)
      elements.push_back({piece, index});
  elements.resize(getPieceTypes(type).size() * layout.getNumElements());
}

LaneTile::Element &LaneTile::at(Coord place) {
  int number =
      place.col / atom.col * (type.getRows() / atom.row) + place.row / atom.row;
  // Each step of a layout with threads is a single bit.
  for (Coord step : llvm::reverse(layout.element))
    number = 2 * number + bool((place.row & step.row) | (place.col & step.col));
  return elements[number];
}

SmallVector<Coord> LaneTile::getCorners(Coord block) const {
  SmallVector<Coord> corners;
  for (Coord origin : layout.getAtomOrigins(type.getShape()))
    for (Coord place : getPlaces(origin, layout.element))
      if (place.row % block.row == 0 && place.col % block.col == 0)
        corners.push_back(place);
  return corners;
}

Value LaneTile::getWord(Element element) {
  Value &word = words[{element.source, element.index / perWord}];
  if (!word)
    word = b.createOrFold<vector::ExtractOp>(element.source,
                                             element.index / perWord);
  return word;
}

Value LaneTile::takeScalar(Coord place) {
  Element element = at(place);
  if (element.index < 0)
    return element.source;
  if (perWord == 1)
    return getWord(element);
  int bits = 32 / perWord;
  Int raw = (Int(b, getWord(element)) >> element.index % perWord * bits)
                .to(b.getIntegerType(bits));
  return b.createOrFold<arith::BitcastOp>(type.getElementType(), raw);
}

Value LaneTile::packWord(ArrayRef<Element> list) {
  if (list.front().index < 0) {
    Values scalars = llvm::map_to_vector(list, std::mem_fn(&Element::source));
    scalars.resize(perWord, scalars.front());
    if (perWord == 1)
      return scalars.front();
    return unpack(b, vector::BitCastOp::create(b, getWordsType(1),
                                               packVector(b, scalars)))[0];
  }

  struct Byte {
    Value word;
    int number;
  };
  SmallVector<Byte, 4> bytes;
  for (Element element : list)
    for (int i = 0; i < 4 / perWord; ++i)
      bytes.push_back(
          {getWord(element), element.index % perWord * (4 / perWord) + i});
  // Bytes that nobody reads may as well stay where they are.
  while (bytes.size() < 4)
    bytes.push_back({bytes.front().word, int(bytes.size())});

  llvm::SmallSetVector<Value, 4> sources;
  for (Byte byte : bytes)
    sources.insert(byte.word);
  if (sources.size() > 2) {
    // Join the sources in pairs. Taking both bytes of a half each time lets two
    // words of a transposition share every such step.
    for (int pair : {0, 2}) {
      Byte &x = bytes[pair], &y = bytes[pair + 1];
      int low = x.number & 2, high = 4 + (y.number & 2);
      Value joined = LanePermuteOp::create(
          b, x.word, y.word, ArrayRef{low, high, low + 1, high + 1});
      x = {joined, x.number % 2 * 2};
      y = {joined, y.number % 2 * 2 + 1};
    }
  }
  Value low = bytes.front().word, high = low;
  SmallVector<int32_t, 4> selector;
  for (Byte byte : bytes) {
    high = byte.word == low ? high : byte.word;
    selector.push_back(byte.number + (byte.word == low ? 0 : 4));
  }
  if (llvm::equal(selector, llvm::seq(4)))
    return low;
  return LanePermuteOp::create(b, low, high, selector);
}

Value LaneTile::pack(ArrayRef<Element> list) {
  Value source = list.front().source;
  bool isWhole = source.getType() == getWordsType(list.size());
  for (auto [index, element] : llvm::enumerate(list))
    isWhole &= element.source == source && element.index == int(index);
  if (isWhole)
    return source;
  Values packed;
  for (size_t first = 0; first < list.size(); first += perWord)
    packed.push_back(packWord(list.drop_front(first).take_front(perWord)));
  return packVector(b, packed);
}

Value LaneTile::takeWords(ArrayRef<Coord> places) {
  return pack(
      llvm::map_to_vector(places, [&](Coord place) { return at(place); }));
}

void LaneTile::putWords(ArrayRef<Coord> places, Value words) {
  for (auto [index, place] : llvm::enumerate(places))
    at(place) = {words, int(index)};
}

void LaneTile::putScalar(Coord place, Value scalar) { at(place) = {scalar}; }

Values LaneTile::getPieces() {
  Values pieces;
  size_t count = layout.getNumElements();
  for (size_t first = 0; first < elements.size(); first += count)
    pieces.push_back(pack(ArrayRef(elements).slice(first, count)));
  return pieces;
}

SmallVector<Coord> sparselt::getPlaces(Coord corner, Coord block) {
  return getPlaces(corner,
                   getSteps(1, 1, block.col) + getSteps(0, 1, block.row));
}

SmallVector<Coord> sparselt::getPlaces(Coord corner, const Steps &steps) {
  SmallVector<Coord> places;
  for (unsigned number = 0; number < 1u << steps.size(); ++number)
    places.push_back(corner ^ combine(steps, number));
  return places;
}

Int sparselt::emitThreadOffset(Emitter &b, const Steps &thread,
                               function_ref<int(Coord)> image) {
  // Bits that move by the same distance move together.
  std::map<int, int> masks;
  for (auto [from, step] : llvm::enumerate(thread))
    for (int to = 0, bits = image(step); bits >> to; ++to)
      if (bits >> to & 1)
        masks[to - int(from)] |= 1 << from;

  Int id = Int::threadId(b), offset = Int::i32(b, 0);
  for (auto [distance, mask] : masks) {
    Int bits = id & mask;
    offset = offset ^ (distance < 0 ? bits >> -distance : bits << distance);
  }
  return offset;
}

Value sparselt::emitIsOwner(Emitter &b, const Layout &layout) {
  int copies = 0;
  for (auto [bit, step] : llvm::enumerate(layout.thread))
    copies |= (step == Coord{}) << bit;
  return copies ? Value((Int::threadId(b) & copies).equals(0)) : Value();
}
