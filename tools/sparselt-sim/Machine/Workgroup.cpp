//===- Workgroup.cpp - Waves that share LDS and a barrier -----------------===//

#include "Machine/Workgroup.h"
#include "Checks/BankConflicts.h"

#include <numeric>

using namespace sparselt::sim;

U64 Tally::totalInstructions() const {
  return std::reduce(instructions.begin(), instructions.end());
}

Tally &Tally::operator+=(const Tally &other) {
  for (unsigned i = 0; i < numInstructionClasses; ++i)
    instructions[i] += other.instructions[i];
  for (auto traffic : {&Tally::global, &Tally::lds, &Tally::conflictCycles}) {
    (this->*traffic).read += (other.*traffic).read;
    (this->*traffic).written += (other.*traffic).written;
  }
  loadsInFlight += other.loadsInFlight;
  return *this;
}

Workgroup::Workgroup(const Dispatch &dispatch)
    : dispatch(dispatch), races(dispatch.ldsBytes, dispatch.wavesPerWorkgroup),
      lds(dispatch.ldsBytes / 4 + 1) {
  waves.reserve(dispatch.wavesPerWorkgroup);
  for (unsigned i = 0; i < dispatch.wavesPerWorkgroup; ++i)
    waves.emplace_back(*this, i);
}

std::optional<Fault> Workgroup::run(U64 linearId) {
  id = coordinatesOf(linearId, dispatch.launch.grid);
  std::ranges::fill(lds, poison);
  for (Wave &wave : waves)
    wave.start();

  U64 randomState = linearId;
  for (bool anyWaiting = true; anyWaiting;) {
    if (const Wave *faulted = runToBarrier(randomState))
      return report(*faulted);
    races.release();
    anyWaiting = false;
    for (Wave &wave : waves)
      if (wave.state == Wave::AtBarrier) {
        wave.state = Wave::Running;
        anyWaiting = true;
      }
  }
  return std::nullopt;
}

Wave *Workgroup::runToBarrier(U64 &randomState) {
  auto random = [&](unsigned limit) {
    randomState = randomState * 6364136223846793005 + 1442695040888963407;
    return unsigned(randomState >> 33) % limit;
  };
  llvm::SmallVector<Wave *, 32> ready;
  for (Wave &wave : waves)
    if (wave.state == Wave::Running)
      ready.push_back(&wave);
  if (dispatch.order == WaveOrder::Reverse)
    std::ranges::reverse(ready);

  for (unsigned turn = 0; !ready.empty();) {
    // Even a long turn ends, so that a wave that polls lets the others run.
    unsigned length = 1 << 16;
    if (dispatch.order == WaveOrder::Interleaved) {
      length = 1;
    } else if (dispatch.order == WaveOrder::Random) {
      turn = random(ready.size());
      length = 1 + random(64);
    }
    turn %= ready.size();
    Wave *wave = ready[turn];
    wave->run(length);
    if (wave->state == Wave::Faulted)
      return wave;
    if (wave->state == Wave::Running)
      ++turn;
    else
      ready.erase(ready.begin() + turn);
  }
  return nullptr;
}

Fault Workgroup::report(const Wave &wave) const {
  const Kernel &kernel = wave.program.kernel;
  const Instruction &instruction = wave.current();
  const Fault &fault = wave.fault();
  return {fault.kind,
          (Twine(fault.kind.name) + ": " + fault.message + "\n  in kernel " +
           kernel.name + ", workgroup (" + Twine(id[0]) + ", " + Twine(id[1]) +
           ", " + Twine(id[2]) + "), wave " + Twine(wave.index) + "\n  at " +
           hex(kernel.entry + instruction.offset) + ": " + instruction.text)
              .str()};
}

U8 *Workgroup::accessLds(Wave &wave, LdsAccess &access, Queue queue) {
  U8 *base = reinterpret_cast<U8 *>(lds.data());
  if (!access.lanes)
    return base;

  U32 lowest = ~0U, highest = 0;
  for (unsigned lane : LanesOf(access.lanes)) {
    lowest = std::min(lowest, access.addresses[lane]);
    highest = std::max(highest, access.addresses[lane]);
  }
  if (U64(highest) + access.bytesPerLane > dispatch.ldsBytes) {
    wave.fail(fault::ldsOutOfRange,
              Twine(access.bytesPerLane) + " bytes at LDS address " +
                  hex(highest) + " exceed the workgroup's " +
                  Twine(dispatch.ldsBytes) + " bytes");
    return nullptr;
  }
  access.begin = lowest;
  access.end = highest + access.bytesPerLane;
  if (std::optional<Fault> fault = races.record(
          wave.index, access, wave.waits.latest(queue), wave.waits.retired())) {
    wave.fail(fault->kind, fault->message);
    return nullptr;
  }

  auto side = access.kind == LdsAccess::Read ? &Tally::Traffic::read
                                             : &Tally::Traffic::written;
  tally.lds.*side += std::popcount(access.lanes) * access.bytesPerLane;
  tally.conflictCycles.*side +=
      countConflictCycles(wave.program.target.family, access);
  return base;
}
