//===- Harness.cpp - What the problems of a run share ---------------------===//

#include "Run/Harness.h"

namespace sparselt::bench {

Harness::Harness(const Options &options)
    : options(options),
      weight(memory, isSimulated() ? 0 : options.rotatingMegabytes * 1e6),
      race(options, memory) {
  // A vendor's kernels need the vendor's runtime, which the simulator is not.
  auto mayOpen = [](const std::string &path) {
    return !isSimulated() || !path.empty();
  };
  if ((options.wants(Role::Sparse) || options.wants(Role::SparseSearched)) &&
      mayOpen(options.sparseLibrary))
    sparsePeer = SparsePeer::open(options.sparseLibrary);
  if (options.wants(Role::Dense) && mayOpen(options.denseLibrary))
    densePeer = DensePeer::open(options.denseLibrary);
}

Entry Harness::enter(Role role, const Peer *peer,
                     llvm::function_ref<void(Entry &)> make) {
  Entry entry{
      .result = {
          .role = role,
          .library = peer ? peer->getName()
                          : std::string("sparselt ") + sparseltGetVersion(),
      }};
  try {
    make(entry);
    entry.result.schedule = entry.contestant.schedule;
  } catch (const Error &error) {
    bool isRefusal = peer && error.status == SPARSELT_UNSUPPORTED;
    entry.contestant = {};
    entry.result.verdict = {isRefusal ? Verdict::Kind::Refused
                                      : Verdict::Kind::Failed,
                            error.what()};
  }
  return entry;
}

std::vector<Result> getResults(llvm::ArrayRef<Entry> entries) {
  std::vector<Result> results;
  for (const Entry &entry : entries)
    results.push_back(entry.result);
  return results;
}

} // namespace sparselt::bench
