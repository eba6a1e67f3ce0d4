//===- DensePeer.cpp - cuBLASLt or hipBLASLt ------------------------------===//
//
// The libraries are at their best on column-major matrices. Any other matrix is
// described as the transpose of one, and a row-major D as D^T = B^T A^T.
//
//===----------------------------------------------------------------------===//

#include "Contestants/DensePeer.h"

namespace sparselt::bench {
namespace {

// Both vendors use these numbers.
constexpr int kMaxWorkspaceAttribute = 1;
constexpr uint32_t kPlainEpilogue = 1, kReluEpilogue = 2, kBiasEpilogue = 4,
                   kGeluEpilogue = 32;

constexpr size_t kWorkspaceBytes = 64 << 20;

/// Room for either vendor's result, which starts with the algorithm.
struct alignas(16) HeuristicResult {
  char bytes[256] = {};
};

} // namespace

std::unique_ptr<DensePeer> DensePeer::open(const std::string &path) {
  auto library = find(path, {pick("libcublasLt.so.13", "libhipblaslt.so.1"),
                             pick("libcublasLt.so.12", "libhipblaslt.so.0")});
  return library ? std::make_unique<DensePeer>(*library) : nullptr;
}

DensePeer::DensePeer(SharedLibrary library)
    : Peer(library, pick("cublasLt", "hipblasLt")) {
  call("Create", &handle);
  int version;
  if (Driver::get().isHip())
    call("GetVersion", handle, &version);
  else
    version = library.get<size_t()>("cublasLtGetVersion")();
  name = pick("cuBLASLt ", "hipBLASLt ") + std::to_string(version);
}

Problem DensePeer::adapt(const Problem &problem) {
  Problem adapted = problem;
  adapted.hasColumnVectors = problem.d.isRowMajor && problem.hasBias;
  // 8-bit kernels want aligned lines of D.
  bool tokensAreContiguous = problem.isSparseB != problem.d.isRowMajor;
  return adapted.padTokens(
      tokensAreContiguous && getBytes(problem.a.format) == 1 ? 16 : 1);
}

template <typename... Args>
DensePeer::Object DensePeer::create(const std::string &kind,
                                    Args... args) const {
  void *object;
  call((kind + "Create").c_str(), &object, args...);
  return {object, [this, destroy = kind + "Destroy"](void *object) {
            tryCall(destroy.c_str(), object);
          }};
}

DensePeer::Object DensePeer::describe(const Storage &storage) const {
  auto [batches, rows, cols] = storage.shape;
  if (!storage.hasContiguousColumns())
    std::swap(rows, cols);
  Object layout = create("MatrixLayout", getDataType(storage.format), rows,
                         cols, storage.ld);
  if (batches > 1) {
    int batchCount = pick(5, 0), batchStride = pick(6, 1);
    set("MatrixLayoutSetAttribute", layout, batchCount, int32_t(batches));
    set("MatrixLayoutSetAttribute", layout, batchStride, storage.stride);
  }
  return layout;
}

void DensePeer::setEpilogue(const Object &matmul,
                            const Operands &operands) const {
  const Problem &problem = operands.problem;
  uint32_t epilogue = problem.activation == SPARSELT_RELU   ? kReluEpilogue
                      : problem.activation == SPARSELT_GELU ? kGeluEpilogue
                                                            : 0;
  refuseIf(!epilogue && problem.activation != SPARSELT_IDENTITY,
           "such activation");
  refuseIf(problem.hasGate || problem.hasAlphaVector ||
               (problem.hasBias && problem.biasStride),
           "gate, alpha vector or bias stride that this tool can set");
  int epilogueAttribute = pick(7, 2), biasPointer = pick(8, 3),
      biasType = pick(26, 4);
  if (problem.hasBias) {
    epilogue |= kBiasEpilogue;
    set("MatmulDescSetAttribute", matmul, biasPointer, operands.bias.data);
    set("MatmulDescSetAttribute", matmul, biasType,
        getDataType(problem.biasFormat));
  }
  set("MatmulDescSetAttribute", matmul, epilogueAttribute,
      epilogue ? epilogue : kPlainEpilogue);
}

Contestant DensePeer::makeMatmul(const Operands &operands, Weight &weight,
                                 Memory &memory, bool hasFastSums) const {
  const Problem &problem = operands.problem;
  bool isSwapped = problem.d.isRowMajor;
  refuseIf(problem.c.isRowMajor != isSwapped, "C in another order than D");
  const Storage &left = isSwapped ? problem.b : problem.a;
  const Storage &right = isSwapped ? problem.a : problem.b;

  // Only an I32 result has whole factors.
  Format scale = problem.d.format == Format::I32 ? Format::I32 : Format::F32;
  uint32_t alpha = encode(scale, problem.alpha);
  uint32_t beta = encode(scale, problem.beta);
  refuseIf(decode(scale, alpha) != problem.alpha ||
               decode(scale, beta) != problem.beta,
           "fractional factors for an i32 result");

  int compute32F = pick(68, 2), compute32I = pick(72, 9);
  Object matmul =
      create("MatmulDesc", isInteger(left.format) ? compute32I : compute32F,
             getDataType(scale));
  int transposeA = pick(3, 0), transposeB = pick(4, 1), fastSums = 25;
  auto getOperation = [&](const Storage &storage) {
    int plain = pick(0, 111), transposed = pick(1, 112);
    return storage.hasContiguousColumns() == isSwapped ? transposed : plain;
  };
  set("MatmulDescSetAttribute", matmul, transposeA, getOperation(left));
  set("MatmulDescSetAttribute", matmul, transposeB, getOperation(right));
  if (hasFastSums)
    set("MatmulDescSetAttribute", matmul, fastSums, int8_t{1});
  setEpilogue(matmul, operands);

  Object a = describe(left), b = describe(right), c = describe(problem.c),
         d = describe(problem.d), preference = create("MatmulPreference");
  set("MatmulPreferenceSetAttribute", preference, kMaxWorkspaceAttribute,
      kWorkspaceBytes);
  HeuristicResult best;
  int found = 0;
  call("MatmulAlgoGetHeuristic", handle, matmul.get(), a.get(), b.get(),
       c.get(), d.get(), preference.get(), 1, &best, &found);
  refuseIf(!found, "kernel for this problem");

  Copies copies = weight.getPruned();
  char *workspace = memory.reserve("dense peer", kWorkspaceBytes);
  bool weightIsRight = problem.isSparseB != isSwapped;
  auto launch = [=, this, &operands](int launch, Driver::Stream stream) {
    void *first = copies.get(launch), *second = operands.dense.data;
    if (weightIsRight)
      std::swap(first, second);
    call("Matmul", handle, matmul.get(), &alpha, first, a.get(), second,
         b.get(), &beta, operands.c.data ? operands.c.data : operands.d.data,
         c.get(), operands.d.data, d.get(), &best, workspace, kWorkspaceBytes,
         stream);
  };
  return {launch, copies.count};
}

} // namespace sparselt::bench
