//===- LdsRaceDetector.cpp - Unordered accesses to LDS --------------------===//

#include "Checks/LdsRaceDetector.h"

using namespace sparselt::sim;

LdsRaceDetector::LdsRaceDetector(unsigned ldsBytes, unsigned numWaves)
    : ldsBytes(ldsBytes), logs(numWaves) {}

std::optional<Fault> LdsRaceDetector::record(unsigned wave,
                                             const LdsAccess &access,
                                             Ticket ticket,
                                             const Progress &retired) {
  WaveLog &log = logs[wave];
  if (ticket.queue == Queue::Lds)
    if (std::optional<Fault> fault = log.checkLoadsToLds(access, retired))
      return fault;

  for (auto earlier : {LdsAccess::Read, LdsAccess::Write, LdsAccess::Atomic})
    if (earlier != access.kind || earlier == LdsAccess::Write)
      if (std::optional<Fault> fault = checkOtherWaves(wave, access, earlier))
        return fault;
  mark(wave, access);

  // Whatever has retired will be published by the next barrier, unless the wave
  // has signalled that one already.
  if (!log.hasArrived && log.accesses.size() == log.accesses.capacity())
    log.dropRetired(retired);
  log.accesses.push_back({access, ticket});
  return std::nullopt;
}

void LdsRaceDetector::WaveLog::dropRetired(const Progress &retired) {
  std::erase_if(accesses, [&](const InFlight &entry) {
    return retired.covers(entry.ticket);
  });
}

/// A wave's LDS instructions keep their order among themselves, but overtake
/// its loads from memory to LDS.
std::optional<Fault>
LdsRaceDetector::WaveLog::checkLoadsToLds(const LdsAccess &access,
                                          const Progress &retired) const {
  for (const auto &[load, ticket] : accesses) {
    if (ticket.queue != Queue::Load || retired.covers(ticket) ||
        load.end <= access.begin || access.end <= load.begin)
      continue;
    for (unsigned lane : LanesOf(access.lanes)) {
      U32 address = access.addresses[lane];
      for (unsigned loadLane : LanesOf(load.lanes))
        if (address < load.addresses[loadLane] + load.bytesPerLane &&
            load.addresses[loadLane] < address + access.bytesPerLane)
          return Fault{fault::missingWait,
                       "LDS address " + hex(address) +
                           " is the destination of a load still in flight"};
    }
  }
  return std::nullopt;
}

std::optional<Fault>
LdsRaceDetector::checkOtherWaves(unsigned wave, const LdsAccess &access,
                                 LdsAccess::Kind earlier) const {
  const Shadow &shadow = shadows[earlier];
  WaveMask others = shadow.waves & ~(WaveMask(1) << wave);
  if (!others || shadow.end <= access.begin || access.end <= shadow.begin)
    return std::nullopt;

  auto wavesOn = [&](U64 lanes) {
    return withConstantSize(access.bytesPerLane, [&](auto size) {
      WaveMask found = 0;
      for (unsigned lane : LanesOf(lanes)) {
        const WaveMask *bytes = &shadow.bytes[access.addresses[lane]];
        for (unsigned i = 0; i < size; ++i)
          found |= bytes[i];
      }
      return found & others;
    });
  };
  if (!wavesOn(access.lanes))
    return std::nullopt;
  for (unsigned lane : LanesOf(access.lanes))
    if (WaveMask found = wavesOn(U64(1) << lane))
      return Fault{fault::ldsRace,
                   ("wave " + Twine(std::countr_zero(found)) +
                    (earlier == LdsAccess::Read ? " read" : " wrote") +
                    " LDS address " + hex(access.addresses[lane]) +
                    " and did not then both wait and pass a barrier")
                       .str()};
  return std::nullopt;
}

void LdsRaceDetector::mark(unsigned wave, const LdsAccess &access) {
  if (logs.size() == 1)
    return;
  Shadow &shadow = shadows[access.kind];
  WaveMask bit = WaveMask(1) << wave;
  shadow.bytes.resize(ldsBytes);
  shadow.begin = std::min(shadow.begin, access.begin);
  shadow.end = std::max(shadow.end, access.end);
  shadow.waves |= bit;
  withConstantSize(access.bytesPerLane, [&](auto size) {
    for (unsigned lane : LanesOf(access.lanes)) {
      WaveMask *bytes = &shadow.bytes[access.addresses[lane]];
      for (unsigned i = 0; i < size; ++i)
        bytes[i] |= bit;
    }
  });
}

void LdsRaceDetector::arrive(unsigned wave, const Progress &retired) {
  logs[wave].hasArrived = true;
  logs[wave].dropRetired(retired);
}

void LdsRaceDetector::leave(unsigned wave) { logs[wave].accesses.clear(); }

void LdsRaceDetector::release() {
  for (Shadow &shadow : shadows) {
    if (shadow.waves)
      std::fill(shadow.bytes.begin() + shadow.begin,
                shadow.bytes.begin() + shadow.end, 0);
    shadow = {std::move(shadow.bytes)};
  }
  for (unsigned wave = 0; wave < logs.size(); ++wave) {
    logs[wave].hasArrived = false;
    for (const InFlight &entry : logs[wave].accesses)
      mark(wave, entry.access);
  }
}
