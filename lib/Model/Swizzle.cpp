//===- Swizzle.cpp - Laying tiles out in shared memory --------------------===//
//
// Addresses are linear over GF(2) in the bits of a coordinate, and so are the
// lanes of a phase. The phase conflicts exactly as far as its addresses span
// more dimensions than their bank numbers do.
//
//===----------------------------------------------------------------------===//

#include "sparselt/Model/TileLayouts.h"

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

using namespace sparselt;

namespace {

int getRank(std::span<const unsigned> vectors, unsigned mask) {
  unsigned pivots[32];
  int rank = 0;
  for (unsigned vector : vectors) {
    vector &= mask;
    for (int i = 0; i < rank; ++i)
      vector = std::min(vector, vector ^ pivots[i]);
    if (vector)
      pivots[rank++] = vector;
  }
  return rank;
}

/// The byte addresses that the lanes of one phase differ by.
struct PhaseSpan {
  std::vector<unsigned> addresses;
  unsigned slotMask, bankMask;

  PhaseSpan(const Target &target, const Layout &shared, int elementBytes,
            const SharedAccess &access) {
    const BankModel::Phase &phase =
        target.banks->getPhase(access.isWrite, access.bytes);
    Coord atom = shared.getAtomShape();
    for (unsigned lane : phase.lanes) {
      Coord step = access.layout.at(lane, 0);
      Coord inAtom{step.row % atom.row, step.col % atom.col};
      addresses.push_back(shared.find(inAtom) * elementBytes);
    }
    slotMask = -unsigned(std::max(access.bytes, 4));
    bankMask = slotMask & (phase.lineBytes - 1);
  }

  /// `flips[i]` is XORed into every address that has bit i set.
  int countConflicts(std::span<const unsigned> flips) const {
    unsigned swizzled[8];
    std::ranges::transform(addresses, swizzled, [&](unsigned address) {
      unsigned result = address;
      for (size_t bit = 0; bit < flips.size(); ++bit)
        if (address >> bit & 1)
          result ^= flips[bit];
      return result;
    });
    std::span<const unsigned> span(swizzled, addresses.size());
    return 1 << (getRank(span, slotMask) - getRank(span, bankMask));
  }
};

/// Hill climbing over the flips of the address bits above the banks, from
/// several starts. Flips are multiples of `granule`, which keeps runs whole.
std::vector<unsigned> searchFlips(std::span<const PhaseSpan> phases,
                                  int addressBits, unsigned granule) {
  constexpr int kFirstLineBit = 7, kStarts = 12;
  unsigned bankBytes = 0;
  for (const PhaseSpan &phase : phases)
    bankBytes = std::max(bankBytes, std::bit_ceil(phase.bankMask));
  auto getCost = [&](std::span<const unsigned> flips) {
    int cost = 0;
    for (const PhaseSpan &phase : phases)
      cost += phase.countConflicts(flips) - 1;
    return cost;
  };
  auto getLimit = [&](int bit) { return std::min(bankBytes, 1u << bit); };

  std::vector<unsigned> flips(addressBits), best = flips;
  std::minstd_rand random; // NOLINT: The same kernel must come out every time.
  for (int start = 0; start < kStarts && getCost(best); ++start) {
    int cost = getCost(flips);
    for (int before = cost + 1; cost && cost < before;) {
      before = cost;
      for (int bit = kFirstLineBit; bit < addressBits; ++bit)
        for (unsigned flip = 0; flip < getLimit(bit); flip += granule) {
          unsigned kept = std::exchange(flips[bit], flip);
          if (int tried = getCost(flips); tried < cost)
            cost = tried;
          else
            flips[bit] = kept;
        }
    }
    if (cost < getCost(best))
      best = flips;
    for (int bit = kFirstLineBit; bit < addressBits; ++bit)
      flips[bit] = random() / 16 % getLimit(bit) & -granule;
  }
  return best;
}

/// The layout in which the element at each address of `plain` has moved by the
/// flips of that address's bits. Flips only reach lower bits.
Layout applyFlips(Layout plain, int elementBytes,
                  std::span<const unsigned> flips) {
  int shift = std::countr_zero(unsigned(elementBytes));
  for (size_t bit = 0; bit < plain.element.size(); ++bit)
    plain.element[bit] =
        plain.element[bit] ^ plain.at(0, flips[bit + shift] / elementBytes);
  return plain;
}

} // namespace

int sparselt::getUnswizzledRun(const Layout &shared, int axis) {
  int length = 1;
  auto step = shared.element.begin();
  for (; step != shared.element.end() && *step == along(axis, length); ++step)
    length *= 2;
  for (; step != shared.element.end(); ++step)
    if ((*step)[axis])
      length = std::min(length, getPowerOfTwoPart((*step)[axis]));
  return length;
}

int sparselt::countConflicts(const Target &target, const Layout &shared,
                             int elementBytes, const SharedAccess &access) {
  return PhaseSpan(target, shared, elementBytes, access).countConflicts({});
}

Layout sparselt::chooseSwizzle(const Target &target, Coord shape,
                               int elementBytes, int axis,
                               std::span<const SharedAccess> accesses) {
  Layout plain{getSteps(axis, 1, getPowerOfTwoPart(shape[axis])) +
               getSteps(1 - axis, 1, getPowerOfTwoPart(shape[1 - axis]))};
  std::vector<PhaseSpan> phases;
  int granule = 4;
  for (const SharedAccess &access : accesses) {
    phases.emplace_back(target, plain, elementBytes, access);
    granule = std::max(granule, access.bytes);
  }
  int addressBits =
      std::countr_zero(unsigned(plain.getNumElements() * elementBytes));
  return applyFlips(plain, elementBytes,
                    searchFlips(phases, addressBits, granule));
}

Layout sparselt::getTensorMapLayout(int elementBytes, int axis, int width,
                                    int lines) {
  // Address bits 7 and up flip bits 4 and up, within one line of the box.
  unsigned flips[32] = {};
  for (int bit = 7, flip = 16; flip < width * elementBytes; ++bit, flip *= 2)
    flips[bit] = flip;
  return applyFlips({getSteps(axis, 1, width) + getSteps(1 - axis, 1, lines)},
                    elementBytes, flips);
}
