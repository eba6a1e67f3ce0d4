//===- PackingRun.cpp - Enters the contestants of a packing step ----------===//

#include "Check/PackingCheck.h"
#include "Contestants/Ours.h"
#include "Run/Harness.h"

namespace sparselt::bench {

/// The vendor's own copy between device buffers.
static Contestant makeCopy(Copies input, char *output, size_t bytes) {
  using Copy = int(void *, const void *, size_t, Driver::Stream);
  bool isHip = Driver::get().isHip();
  auto library = SharedLibrary::open(
      isHip ? "libamdhip64.so.7" : "libcuda.so.1", RTLD_NOLOAD);
  if (!library)
    library = SharedLibrary::open("libamdhip64.so.6", RTLD_NOLOAD);
  if (!library)
    fail(SPARSELT_DRIVER_ERROR, "the driver has an unknown file name");
  Copy *copy =
      library->get<Copy>(isHip ? "hipMemcpyDtoDAsync" : "cuMemcpyDtoDAsync_v2");
  auto launch = [=](int launch, Driver::Stream stream) {
    if (int code = copy(output, input.get(launch), bytes, stream))
      fail(SPARSELT_DRIVER_ERROR, "a copy failed with error %d", code);
  };
  return {launch, input.count};
}

void runPacking(Harness &harness, const Problem &problem, ResultSink report) {
  const Options &options = harness.options;
  harness.weight.select(problem);
  std::vector<Entry> entries;
  auto enter = [&](Role role, const Peer *peer, auto make) {
    entries.push_back(Harness::enter(role, peer, [&](Entry &entry) {
      Copies input = problem.function == Function::Prune
                         ? harness.weight.getUnpruned()
                         : harness.weight.getPruned();
      size_t bytes = problem.getWeight().getBytes();
      if (peer)
        bytes =
            std::max(bytes, harness.sparsePeer->getCompressedBytes(problem));
      char *output =
          harness.memory.reserve(getName(role).str() + "'s output", bytes);
      entry.contestant = make(input, output);
      entry.output = {output, bytes};
      if (role == Role::Copy) {
        entry.result.library = "memcpy";
      } else if (problem.function == Function::Check) {
        Contestant unpruned = make(harness.weight.getUnpruned(), output);
        entry.judge = [=] {
          return judgeCheck(output, [&] { unpruned.launch(0, nullptr); });
        };
        // cuSPARSELt needs the flag cleared, so it cannot be poisoned.
        if (peer) {
          Driver::get().fill(output, 0, sizeof(int32_t));
          entry.output = {};
        }
      } else {
        entry.judge = std::bind_front(judgePacking, problem, output, peer);
      }
    }));
  };

  if (options.wants(Role::Sparse) && harness.sparsePeer)
    enter(Role::Sparse, harness.sparsePeer.get(), [&](Copies in, char *out) {
      return harness.sparsePeer->makePacking(problem, in, out, harness.memory);
    });
  // A copy both reads and writes each byte.
  if (options.wants(Role::Copy) && !isSimulated())
    enter(Role::Copy, nullptr, [&](Copies in, char *out) {
      return makeCopy(in, out,
                      std::min<size_t>(problem.getTraffic() / 2,
                                       problem.getWeight().getBytes()));
    });
  if (options.wants(Role::Ours))
    enter(Role::Ours, nullptr, [&](Copies in, char *out) {
      return makeOurPacking(problem, in, out);
    });

  // No graphs: the peers do not promise that these calls can be captured.
  harness.race.run(entries, options.budget, false);
  for (Entry &entry : entries) {
    if (!isSimulated() || entry.result.role != Role::Ours ||
        entry.result.verdict.isBad())
      continue;
    entry.contestant.launch(0, nullptr);
    entry.result.counts = describeLaunch(getLastCounts());
  }
  report(getResults(entries));
}

} // namespace sparselt::bench
