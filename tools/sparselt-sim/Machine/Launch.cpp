//===- Launch.cpp - Runs a grid of workgroups -----------------------------===//

#include "Machine/Launch.h"
#include "Machine/Workgroup.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Threading.h"

#include <atomic>
#include <cfenv>
#include <cstring>
#include <mutex>
#include <thread>

using namespace sparselt::sim;

/// A host thread pays for its start with about this many wave instructions.
static constexpr U64 instructionsPerThread = 50000;

namespace {
/// The HSA dispatch packet, from which a kernel may read its sizes.
struct DispatchPacket {
  U16 header, dimensions;
  U16 block[4];
  U32 workItems[3];
  U32 scratchBytes, ldsBytes;
  U64 kernelObject, kernarg, reserved, completionSignal;
};
static_assert(sizeof(DispatchPacket) == 64);

/// Lets kernels read some host bytes for as long as it lives.
class ReadOnlyMapping {
public:
  ReadOnlyMapping(AddressSpace &memory, const void *data, U64 size, int device)
      : memory(memory), base(addressOf(data)) {
    memory.add({base, size, Region::ReadOnly, device});
  }
  ~ReadOnlyMapping() { memory.remove(base); }

private:
  AddressSpace &memory;
  U64 base;
};

/// Keeps the host program's rounding and flushing modes away from kernels.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved); }

private:
  std::fenv_t saved;
};

/// Deals workgroups to host threads, and gathers what they report.
class Grid {
public:
  explicit Grid(const Dispatch &dispatch)
      : dispatch(dispatch), size(volume(dispatch.launch.grid)) {}

  void run();

  Tally tally;
  std::optional<Fault> fault;

private:
  bool runNext(Workgroup &workgroup);
  void runRest(Workgroup &workgroup);

  const Dispatch &dispatch;
  const U64 size;
  std::atomic<U64> next = 0;
  std::mutex mutex;
  U64 faultTurn = ~U64(0);
};
} // namespace

bool Grid::runNext(Workgroup &workgroup) {
  U64 turn = next++;
  if (turn >= size)
    return false;
  std::optional<Fault> found = workgroup.run(
      dispatch.order == WaveOrder::Reverse ? size - 1 - turn : turn);
  if (!found)
    return true;
  // Earlier turns still finish, so the report does not depend on timing.
  next = size;
  std::lock_guard lock(mutex);
  if (turn < faultTurn) {
    faultTurn = turn;
    fault = std::move(found);
  }
  return false;
}

void Grid::runRest(Workgroup &workgroup) {
  while (runNext(workgroup)) {
  }
  std::lock_guard lock(mutex);
  tally += workgroup.tally;
}

void Grid::run() {
  DefaultFloatEnvironment environment;
  Workgroup first(dispatch);
  std::vector<std::jthread> threads;
  // The first workgroup shows how much work there is. Atomics would make the
  // result depend on the threads' timing, so such kernels stay on one.
  if (runNext(first) && !dispatch.launch.program->hasGlobalAtomics) {
    U64 work = first.tally.totalInstructions() * (size - 1);
    U64 wanted = std::min(size - 1, work / instructionsPerThread);
    if (wanted > 1)
      wanted = std::min<U64>(
          wanted, llvm::hardware_concurrency().compute_thread_count());
    for (U64 i = 1; i < wanted; ++i)
      threads.emplace_back([this] {
        Workgroup workgroup(dispatch);
        runRest(workgroup);
      });
  }
  runRest(first);
}

static U64 hiddenArgument(StringRef kind, const Launch &launch) {
  unsigned axis = kind.back() - 'x';
  if (axis < 3 && kind.starts_with("hidden_block_count_"))
    return launch.grid[axis];
  if (axis < 3 && kind.starts_with("hidden_group_size_"))
    return launch.block[axis];
  if (kind == "hidden_grid_dims")
    return 3;
  if (kind == "hidden_dynamic_lds_size")
    return launch.dynamicLdsBytes;
  return 0;
}

static std::vector<U8> makeKernarg(const Launch &launch) {
  // LLVM widens scalar loads of arguments, counting on the segment's padding.
  std::vector<U8> bytes = launch.arguments;
  bytes.resize(bytes.size() + 64);
  for (const KernelArgument &argument : launch.program->kernel.arguments)
    if (argument.isHidden()) {
      U64 value = hiddenArgument(argument.kind, launch);
      std::memcpy(&bytes[argument.offset], &value, std::min(argument.size, 8U));
    }
  return bytes;
}

static std::optional<Fault> checkDescriptor(const Program &program,
                                            U32 maxScratchBytes) {
  const Kernel &kernel = program.kernel;
  auto refuse = [&](FaultKind kind, const Twine &message) {
    return Fault{kind, (Twine(kind.name) + ": " + message + "\n  in kernel " +
                        kernel.name + ", in its descriptor")
                           .str()};
  };
  if (kernel.scratchBytes > maxScratchBytes)
    return refuse(fault::scratch, "the kernel asks for " +
                                      Twine(kernel.scratchBytes) +
                                      " bytes of scratch memory per lane");
  if (kernel.waveSize != program.target.waveSize)
    return refuse(fault::unsupportedMode,
                  "waves of " + Twine(kernel.waveSize) + " are not modelled");
  if (!Wave::isModelledFloatMode(kernel.floatMode) || kernel.clampsHalfOverflow)
    return refuse(fault::unsupportedMode,
                  "its rounding, denormal or overflow mode is not modelled");
  return std::nullopt;
}

static sparseltSimCounts makeCounts(const Dispatch &dispatch,
                                    const Tally &tally) {
  const Launch &launch = dispatch.launch;
  const Kernel &kernel = launch.program->kernel;
  return {.workgroups = volume(launch.grid),
          .waves = volume(launch.grid) * dispatch.wavesPerWorkgroup,
          .totalInstructions = tally.totalInstructions(),
          .instructions =
              std::bit_cast<sparseltSimInstructionCounts>(tally.instructions),
          .globalBytesRead = tally.global.read,
          .globalBytesWritten = tally.global.written,
          .ldsBytesRead = tally.lds.read,
          .ldsBytesWritten = tally.lds.written,
          .ldsReadConflictCycles = tally.conflictCycles.read,
          .ldsWriteConflictCycles = tally.conflictCycles.written,
          .loadsInFlight = tally.loadsInFlight,
          .vgprs = kernel.usedVgprs,
          .agprs = kernel.usedAgprs,
          .sgprs = kernel.usedSgprs,
          .ldsBytes = dispatch.ldsBytes,
          .scratchBytes = kernel.scratchBytes,
          .codeBytes = kernel.code.size()};
}

LaunchResult sparselt::sim::run(const Launch &launch, AddressSpace &memory,
                                WaveOrder order, bool allowsScratch) {
  const Program &program = *launch.program;
  std::vector<U8> kernarg = makeKernarg(launch);
  DispatchPacket packet{.dimensions = 3,
                        .ldsBytes =
                            program.kernel.ldsBytes + launch.dynamicLdsBytes,
                        .kernarg = addressOf(kernarg.data())};
  for (unsigned axis = 0; axis < 3; ++axis) {
    packet.block[axis] = launch.block[axis];
    packet.workItems[axis] = launch.block[axis] * launch.grid[axis];
  }
  ReadOnlyMapping kernargMapping(memory, kernarg.data(), kernarg.size(),
                                 launch.device);
  ReadOnlyMapping packetMapping(memory, &packet, sizeof(packet), launch.device);

  Dispatch dispatch{.launch = launch,
                    .memory = memory,
                    .order = order,
                    .kernarg = packet.kernarg,
                    .packet = addressOf(&packet),
                    .ldsBytes = packet.ldsBytes,
                    .wavesPerWorkgroup = unsigned(llvm::divideCeil(
                        volume(launch.block), program.target.waveSize))};
  Grid grid(dispatch);
  constexpr U32 mostScratchBytes = 1 << 17;
  grid.fault = checkDescriptor(program, allowsScratch ? mostScratchBytes : 0);
  if (!grid.fault)
    grid.run();
  return {makeCounts(dispatch, grid.tally), std::move(grid.fault)};
}
