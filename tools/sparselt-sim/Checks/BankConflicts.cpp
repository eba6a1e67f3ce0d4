//===- BankConflicts.cpp - What an LDS access costs in conflicts ----------===//

#include "Checks/BankConflicts.h"

using namespace sparselt::sim;

namespace {
struct Phases {
  unsigned banks;
  /// The lanes of each phase; unused entries are empty.
  std::array<U64, 8> lanes;
};
} // namespace

static constexpr U64 span(unsigned first, unsigned last) {
  return lowBits(last + 1) & ~lowBits(first);
}

static constexpr Phases consecutive(unsigned lanesPerPhase, unsigned banks) {
  Phases phases{banks, {}};
  for (unsigned i = 0; i < maxLanes / lanesPerPhase; ++i)
    phases.lanes[i] = lowBits(lanesPerPhase) << (i * lanesPerPhase);
  return phases;
}

/// Takes the phases of lanes 0 to 31, and repeats them for the other half.
static constexpr Phases inBothHalves(std::array<U64, 4> lanes, unsigned banks) {
  Phases phases{banks, {}};
  for (unsigned i = 0; i < lanes.size(); ++i) {
    phases.lanes[i] = lanes[i];
    phases.lanes[i + lanes.size()] = lanes[i] << 32;
  }
  return phases;
}

// Each table lists accesses of up to 4, 8 and 16 bytes per lane.
static constexpr Phases cdna3Reads[] = {
    consecutive(32, 32), consecutive(16, 32),
    inBothHalves({span(0, 3) | span(20, 23), span(4, 7) | span(16, 19),
                  span(8, 11) | span(28, 31), span(12, 15) | span(24, 27)},
                 32)};
static constexpr Phases cdna4Reads[] = {
    consecutive(64, 64), consecutive(32, 64),
    inBothHalves({span(0, 3) | span(12, 15) | span(20, 27),
                  span(4, 11) | span(16, 19) | span(28, 31)},
                 64)};
/// RDNA4's reads, and everyone's writes.
static constexpr Phases plainPhases[] = {
    consecutive(32, 32), consecutive(16, 32), consecutive(8, 32)};

static const Phases &phasesOf(Family family, const LdsAccess &access) {
  unsigned width = (access.bytesPerLane > 4) + (access.bytesPerLane > 8);
  if (access.kind != LdsAccess::Read || family == Family::Rdna4)
    return plainPhases[width];
  return (family == Family::Cdna3 ? cdna3Reads : cdna4Reads)[width];
}

/// The quick answer for the usual case: no bank is asked for twice.
static bool usesBanksOnce(const LdsAccess &access, U64 lanes, unsigned banks) {
  U64 used = 0, repeated = 0;
  for (unsigned lane : LanesOf(lanes)) {
    U32 address = access.addresses[lane];
    unsigned dwords = (address % 4 + access.bytesPerLane + 3) / 4;
    U64 mask = std::rotl((U64(1) << dwords) - 1, address / 4 & (banks - 1));
    if (banks == 32)
      mask = U32(mask | mask >> 32);
    repeated |= used & mask;
    used |= mask;
  }
  return repeated == 0;
}

static unsigned busiestBank(const LdsAccess &access, U64 lanes,
                            unsigned banks) {
  U32 dwords[64][maxLanes];
  U8 counts[64] = {};
  for (unsigned lane : LanesOf(lanes)) {
    U32 address = access.addresses[lane];
    for (U32 dword = address / 4; 4 * dword < address + access.bytesPerLane;
         ++dword) {
      unsigned bank = dword & (banks - 1);
      U32 *end = dwords[bank] + counts[bank];
      if (std::find(dwords[bank], end, dword) == end) {
        *end = dword;
        ++counts[bank];
      }
    }
  }
  return *std::ranges::max_element(counts);
}

unsigned sparselt::sim::countConflictCycles(Family family,
                                            const LdsAccess &access) {
  const Phases &phases = phasesOf(family, access);
  unsigned cycles = 0;
  for (U64 phase : phases.lanes)
    if (!usesBanksOnce(access, phase & access.lanes, phases.banks))
      cycles += busiestBank(access, phase & access.lanes, phases.banks) - 1;
  return cycles;
}
