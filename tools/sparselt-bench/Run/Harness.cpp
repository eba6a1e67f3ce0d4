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

void Harness::enterFastest(std::vector<Entry> &candidates, Role role,
                           std::vector<Entry> &entries) {
  Budget budget = options.budget;
  budget.maxTime = options.candidateTime;
  budget.maxReplays = std::min(budget.maxReplays, budget.minReplays);
  race.run(candidates, budget, /*usesGraphs=*/true);
  const Entry *fastest = nullptr;
  for (const Entry &entry : candidates)
    if (entry.result.isRanked() &&
        (!fastest || entry.result.microseconds < fastest->result.microseconds))
      fastest = &entry;
  if (fastest)
    entries.emplace_back(*fastest).result.role = role;
}

Contestant makeCopy(Copies input, char *output, size_t bytes) {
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

std::vector<Result> getResults(llvm::ArrayRef<Entry> entries) {
  std::vector<Result> results;
  for (const Entry &entry : entries)
    results.push_back(entry.result);
  return results;
}

} // namespace sparselt::bench
