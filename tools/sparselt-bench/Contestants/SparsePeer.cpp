//===- SparsePeer.cpp - cuSPARSELt or hipSPARSELt -------------------------===//

#include "Contestants/SparsePeer.h"

namespace sparselt::bench {
namespace {

// Both vendors use these numbers.
constexpr int kOrderColumn = 1, kOrderRow = 2;
constexpr int kHalfSparsity = 0, kDefaultAlgorithm = 0, kCompute32F = 2;
constexpr int kPruneTile = 0, kPruneStrip = 1;
constexpr uint32_t kAlignment = 16;
enum MatrixAttribute : int { kBatches, kBatchStride };
enum SelectionAttribute : int { kConfigId = 0, kSearchIterations = 2 };
enum MatmulAttribute : int {
  kRelu,
  kReluUpperBound,
  kReluThreshold,
  kGelu,
  kGeluScaling,
  kAlphaVector,
  kBiasStride = 7,
  kBiasPointer,
  // The rest are AMD's alone.
  kAbs,
  kLeakyRelu,
  kLeakyReluAlpha,
  kSigmoid,
  kTanh,
  kTanhAlpha,
  kTanhBeta,
  kBiasType,
};

constexpr const char *kScratch = "sparse peer's scratch";

} // namespace

/// In the order of creation, so that they end in the opposite one.
struct SparsePeer::Plan {
  Object a, b, c, d, matmul, selection, plan;
};

std::unique_ptr<SparsePeer> SparsePeer::open(const std::string &path) {
  auto library =
      find(path, {pick("libcusparseLt.so.0", "libhipsparselt.so.0")});
  return library ? std::make_unique<SparsePeer>(*library) : nullptr;
}

SparsePeer::SparsePeer(SharedLibrary library)
    : Peer(library, pick("cusparseLt", "hipsparseLt")) {
  call("Init", &handle);
  int version;
  call("GetVersion", &handle, &version);
  name = isDropIn(library)
             ? "sparselt's drop-in"
             : pick("cuSPARSELt ", "hipSPARSELt ") + std::to_string(version);
}

Problem SparsePeer::adapt(const Problem &problem) {
  Problem adapted = problem;
  // NVIDIA's vectors follow the sparse operand.
  adapted.hasColumnVectors = pick(problem.isSparseB, false) &&
                             (problem.hasBias || problem.hasAlphaVector);
  return adapted.padTokens(getBytes(problem.a.format) == 1 ? 16 : 8);
}

template <typename... Args>
SparsePeer::Object SparsePeer::create(const char *init, const char *destroy,
                                      Args... args) const {
  auto object = std::make_unique<Opaque>();
  call(init, &handle, object.get(), args...);
  return {object.release(), [this, destroy](Opaque *object) {
            // Older releases have fewer of these functions.
            if (auto *end =
                    library.find<int(Opaque *)>((prefix + destroy).c_str()))
              end(object);
            delete object;
          }};
}

SparsePeer::Object SparsePeer::describe(const Storage &storage,
                                        bool isStructured) const {
  auto [batches, rows, cols] = storage.shape;
  if (storage.isTransposed)
    std::swap(rows, cols);
  auto init = [&](const char *function, auto... more) {
    return create(function, "MatDescriptorDestroy", rows, cols, storage.ld,
                  kAlignment, getDataType(storage.format),
                  storage.isRowMajor ? kOrderRow : kOrderColumn, more...);
  };
  Object matrix = isStructured ? init("StructuredDescriptorInit", kHalfSparsity)
                               : init("DenseDescriptorInit");
  auto set = [&](MatrixAttribute attribute, auto value) {
    call("MatDescSetAttribute", &handle, matrix.get(), attribute, &value,
         sizeof value);
  };
  if (batches > 1) {
    set(kBatches, int32_t(batches));
    set(kBatchStride, storage.stride);
  }
  return matrix;
}

void SparsePeer::setEpilogue(Opaque *matmul, const Operands &operands) const {
  const Problem &problem = operands.problem;
  bool isHip = Driver::get().isHip();
  auto set = [&](MatmulAttribute attribute, auto value) {
    refuseIf(attribute >= kAbs && !isHip, "such activation");
    call("MatmulDescSetAttribute", &handle, matmul, attribute, &value,
         sizeof(decltype(value)));
  };
  refuseIf(problem.hasGate, "gate that this tool can set");
  if (problem.hasAlphaVector)
    set(kAlphaVector, 1);
  if (problem.hasBias) {
    set(kBiasPointer, operands.bias.data);
    if (problem.biasStride)
      set(kBiasStride, problem.biasStride);
    if (isHip)
      set(kBiasType, getDataType(problem.biasFormat));
  }

  auto [first, second] = problem.activationArguments;
  switch (problem.activation) {
  case SPARSELT_IDENTITY:
    return;
  case SPARSELT_CLIPPED_RELU:
    set(kReluThreshold, first);
    set(kReluUpperBound, second);
    [[fallthrough]];
  case SPARSELT_RELU:
    return set(kRelu, 1);
  case SPARSELT_SCALED_GELU:
    set(kGeluScaling, first);
    [[fallthrough]];
  case SPARSELT_GELU:
    return set(kGelu, 1);
  case SPARSELT_LEAKY_RELU:
    set(kLeakyReluAlpha, first);
    return set(kLeakyRelu, 1);
  case SPARSELT_TANH:
    set(kTanhAlpha, first);
    set(kTanhBeta, second);
    return set(kTanh, 1);
  case SPARSELT_SIGMOID:
    return set(kSigmoid, 1);
  case SPARSELT_ABS:
    return set(kAbs, 1);
  }
}

SparsePeer::CompressedSizes SparsePeer::getSizes(const char *function,
                                                 const Object &object) const {
  CompressedSizes sizes{};
  call(function, &handle, object.get(), &sizes.result, &sizes.scratch);
  return sizes;
}

size_t SparsePeer::getCompressedBytes(const Problem &problem) const {
  return getSizes("SpMMACompressedSize2", describe(problem.getWeight(), true))
      .result;
}

int32_t SparsePeer::getAttribute(const Plan &plan, int attribute) const {
  int32_t value;
  call("MatmulAlgGetAttribute", &handle, plan.selection.get(), attribute,
       &value, sizeof value);
  return value;
}

Contestant
SparsePeer::makeMatmul(const Operands &operands, Weight &weight, Memory &memory,
                       std::optional<int32_t> searchIterations) const {
  const Problem &problem = operands.problem;
  auto plan = std::make_shared<Plan>(
      describe(problem.a, !problem.isSparseB),
      describe(problem.b, problem.isSparseB), describe(problem.c, false),
      describe(problem.d, false), std::make_shared<Opaque>());
  int compute32I = pick(0, 1);
  call("MatmulDescriptorInit", &handle, plan->matmul.get(),
       int(problem.a.isTransposed), int(problem.b.isTransposed), plan->a.get(),
       plan->b.get(), plan->c.get(), plan->d.get(),
       isInteger(problem.a.format) ? compute32I : kCompute32F);
  setEpilogue(plan->matmul.get(), operands);
  plan->selection =
      create("MatmulAlgSelectionInit", "MatmulAlgSelectionDestroy",
             plan->matmul.get(), kDefaultAlgorithm);
  if (searchIterations > 0)
    call("MatmulAlgSetAttribute", &handle, plan->selection.get(),
         kSearchIterations, &*searchIterations, sizeof(int32_t));
  plan->plan = create("MatmulPlanInit", "MatmulPlanDestroy", plan->matmul.get(),
                      plan->selection.get());

  // With the plan: cuSPARSELt's calls without one mishandle batches.
  CompressedSizes sizes = getSizes("SpMMACompressedSize", plan->plan);
  Copies copies = weight.getForm("sparse peer", sizes.result, [&](char *to) {
    call("SpMMACompress", &handle, plan->plan.get(), weight.getPruned().first,
         to, memory.reserve(kScratch, sizes.scratch), Driver::Stream{});
  });

  // A search may pick a kernel that needs more than the default one.
  constexpr size_t kLeastWorkspace = 128 << 20;
  std::string workspace = searchIterations ? "searched peer" : "sparse peer";
  auto reserveWorkspace = [&] {
    size_t bytes;
    call("MatmulGetWorkspace", &handle, plan->plan.get(), &bytes);
    memory.reserve(workspace, std::max(bytes, kLeastWorkspace));
  };
  auto run = [=, this, &operands, &problem, &memory](
                 const char *function, int launch, Driver::Stream stream) {
    void *a = copies.get(launch), *b = operands.dense.data;
    if (problem.isSparseB)
      std::swap(a, b);
    const void *alpha =
        problem.hasAlphaVector ? operands.alphas.data : &problem.alpha;
    call(function, &handle, plan->plan.get(), alpha, a, b, &problem.beta,
         operands.c.data ? operands.c.data : operands.d.data, operands.d.data,
         memory.get(workspace), &stream, int32_t{1});
  };
  reserveWorkspace();
  if (searchIterations) {
    run("MatmulSearch", 0, nullptr);
    reserveWorkspace();
  }
  return {std::bind_front(run, "Matmul"), copies.count,
          "config " + std::to_string(getAttribute(*plan, kConfigId))};
}

Contestant SparsePeer::makePacking(const Problem &problem, Copies input,
                                   void *output, Memory &memory) const {
  Object matrix = describe(problem.getWeight(), true);
  char *scratch = memory.reserve(
      kScratch, getSizes("SpMMACompressedSize2", matrix).scratch);
  auto launch = [=, this, &problem](int launch, Driver::Stream stream) {
    auto run = [&](const char *function, auto... more) {
      call(function, &handle, matrix.get(), int(!problem.isSparseB),
           int(problem.getWeight().isTransposed), input.get(launch), output,
           more..., stream);
    };
    bool byTiles = problem.pruneMethod == SPARSELT_PRUNE_TILE;
    if (problem.function == Function::Prune)
      run("SpMMAPrune2", byTiles ? kPruneTile : kPruneStrip);
    else if (problem.function == Function::Check)
      run("SpMMAPruneCheck2");
    else
      run("SpMMACompress2", scratch);
  };
  return {launch, input.count};
}

} // namespace sparselt::bench
