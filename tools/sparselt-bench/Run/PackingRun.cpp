//===- PackingRun.cpp - Enters the contestants of a packing step ----------===//

#include "Check/PackingCheck.h"
#include "Contestants/Ours.h"
#include "Run/Harness.h"

namespace sparselt::bench {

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
