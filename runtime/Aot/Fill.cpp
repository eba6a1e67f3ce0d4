//===- Fill.cpp - Filling a cache ahead of time ---------------------------===//

#include "Aot/Fill.h"

#include "Aot/ProblemList.h"
#include "Core/Matmul.h"
#include "IR/KernelSource.h"
#include "Jit/DiskCache.h"
#include "Jit/Loader.h"
#include "Rows/Spmm.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <unordered_set>

using namespace sparselt;

namespace {
/// The kernels that the runtime would load for some problems.
struct Needs {
  void add(const std::vector<Signature> &signatures) {
    ++problems;
    kernels.insert(signatures.begin(), signatures.end());
  }

  size_t problems = 0;
  std::unordered_set<Signature, MemberHash> kernels;
  std::unordered_set<SpmmSignature, MemberHash> spmms;
};
} // namespace

static Needs findNeeds(std::string_view list, const Target &target,
                       int computeUnits) {
  Needs needs;
  Device device{.target = std::string(target.name)};
  Context context{device, target};
  auto addMatmul = [&](const sparseltProblem &problem, const Device &recorded) {
    device.computeUnits = computeUnits;
    if (!device.computeUnits && recorded.target == device.target)
      device.computeUnits = recorded.computeUnits;
    if (!device.computeUnits)
      device.computeUnits = target.throughput.computeUnits;
    needs.add(Matmul(problem, context).listKernels());
  };
  auto addPacking = [&](const Packing &packing) {
    needs.add(listKernels(packing, context));
  };
  auto addSpmm = [&](const sparseltSpmmProblem &problem) {
    ++needs.problems;
    if (Spmm spmm(problem, context); !spmm.isEmpty())
      needs.spmms.insert(spmm.getSignature());
  };
  readProblems(list, {addMatmul, addPacking, addSpmm});
  return needs;
}

sparseltFillCounts sparselt::fillCache(const std::string &folder,
                                       std::string_view list,
                                       const std::string &targetName,
                                       int computeUnits) {
  const Target *target = lookupTarget(targetName);
  if (!target)
    fail(SPARSELT_INVALID_ARGUMENT, "%s",
         describeUnknownTarget(targetName).c_str());
  if (computeUnits < 0)
    fail(SPARSELT_INVALID_ARGUMENT, "the compute units must not be negative");
  if (folder.empty())
    fail(SPARSELT_INVALID_ARGUMENT, "the folder must have a name");
  // The whole list is checked before anything is compiled.
  Needs needs = findNeeds(list, *target, computeUnits);
  if (needs.problems == 0)
    fail(SPARSELT_INVALID_ARGUMENT, "the list has no problem");

  DiskCache cache(folder, UINT64_MAX);
  sparseltFillCounts counts{needs.problems,
                            needs.kernels.size() + needs.spmms.size()};
  auto fill = [&](const auto &signature) {
    std::string source = writeKernelSource(signature);
    std::string key = getCacheKey(getName(signature), targetName, source);
    std::optional<CompiledKernel> kernel = cache.load(key);
    if (!kernel) {
      kernel = compile(source, targetName, loadCompiler());
      ++counts.compiled;
    }
    if (!cache.publish(key, *kernel))
      fail(SPARSELT_INVALID_ARGUMENT, "cannot write to '%s': %s",
           folder.c_str(), std::strerror(errno));
  };
  std::ranges::for_each(needs.kernels, fill);
  std::ranges::for_each(needs.spmms, fill);
  return counts;
}
