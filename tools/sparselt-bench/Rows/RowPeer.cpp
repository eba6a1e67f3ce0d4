//===- RowPeer.cpp - cuSPARSE or hipSPARSE --------------------------------===//

#include "Rows/RowPeer.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace sparselt::bench {
namespace {

// Both vendors use these numbers.
constexpr int kPlain = 0, kTransposed = 1, kByRows = 0, kBaseZero = 0;
constexpr int kIndex32 = 2, kColumnMajor = 1, kRowMajor = 2;

int getNumberType(sparseltType type) {
  if (type >= SPARSELT_COMPLEX_F32)
    return type == SPARSELT_COMPLEX_F32 ? 4 : 5;
  return type == SPARSELT_F64;
}

bool isColumnMajor(const sparseltVectors &vectors) {
  return vectors.rowStride == 1 && vectors.columnStride >= vectors.rows;
}

int64_t getLeadingDimension(const sparseltVectors &vectors) {
  return isColumnMajor(vectors) ? vectors.columnStride : vectors.rowStride;
}

/// In the problem's type.
struct alignas(16) Scalars {
  explicit Scalars(const Problem &problem) {
    problem.rows.number.encode(problem.alpha, &alpha);
    problem.rows.number.encode(problem.beta, &beta);
  }
  reference::Number alpha, beta;
};

} // namespace

std::unique_ptr<RowPeer> RowPeer::open() {
  auto library = find("", {pick("libcusparse.so.12", "libhipsparse.so.4"),
                           pick("libcusparse.so", "libhipsparse.so.1")});
  return library ? std::make_unique<RowPeer>(*library) : nullptr;
}

RowPeer::RowPeer(SharedLibrary library)
    : Peer(library, pick("cusparse", "hipsparse")) {
  call("Create", &handle);
  call("CreateMatDescr", &generalMatrix);
  int version;
  call("GetVersion", handle, &version);
  name = pick("cuSPARSE ", "hipSPARSE ") + std::to_string(version);
}

Contestant RowPeer::makeBsrmm(const RowOperands &operands) const {
  std::string function =
      char(toupper(operands.problem.rows.number.getLetter())) +
      std::string("bsrmm");
  auto launch = [=, this, &operands, scalars = Scalars(operands.problem)](
                    int launch, Driver::Stream stream) {
    sparseltSpmmProblem p = operands.get(launch);
    int blockRows = p.a.rows / p.a.blockSize;
    call("SetStream", handle, stream);
    call(function.c_str(), handle, kByRows, kPlain,
         isColumnMajor(p.x) ? kPlain : kTransposed, blockRows, int(p.x.columns),
         blockRows, int(p.a.entries), &scalars.alpha, generalMatrix, p.a.values,
         p.a.offsets, p.a.columnIndices, p.a.blockSize, p.x.data,
         int(getLeadingDimension(p.x)), &scalars.beta, p.y.data,
         int(p.y.columnStride));
  };
  // It says only now what it does not take.
  launch(0, nullptr);
  return {launch, operands.countCopies(), function};
}

std::vector<int> RowPeer::listAlgorithms(const Problem &problem) {
  if (problem.rows.format != SPARSELT_CSR)
    return {0};
  return problem.n == 1 ? std::vector{0, 2, 3} : std::vector{0, 4, 6, 12};
}

template <typename... Args>
RowPeer::Descriptor RowPeer::create(const char *name, const char *destroy,
                                    Args... args) const {
  refuseIf(!library.find<void()>((prefix + name).c_str()), name);
  void *descriptor;
  call(name, &descriptor, args...);
  return {descriptor, [=, this](void *old) { tryCall(destroy, old); }};
}

RowPeer::Descriptor RowPeer::describe(const sparseltRowMatrix &a,
                                      int64_t nonZeros) const {
  refuseIf(a.format == SPARSELT_ELL, "ELL");
  int type = getNumberType(a.type);
  int64_t block = a.blockSize;
  if (a.format == SPARSELT_CSR)
    return create("CreateCsr", "DestroySpMat", a.rows, a.columns, a.entries,
                  a.offsets, a.columnIndices, a.values, kIndex32, kIndex32,
                  kBaseZero, type);
  if (a.format == SPARSELT_BSR)
    return create("CreateBsr", "DestroySpMat", a.rows / block,
                  a.columns / block, a.entries, block, block, a.offsets,
                  a.columnIndices, a.values, kIndex32, kIndex32, kBaseZero,
                  type, kRowMajor);
  return create("CreateSlicedEll", "DestroySpMat", a.rows, a.columns, nonZeros,
                a.entries, int64_t(a.sliceHeight), a.offsets, a.columnIndices,
                a.values, kIndex32, kIndex32, kBaseZero, type);
}

RowPeer::Descriptor RowPeer::describe(const sparseltVectors &vectors) const {
  int type = getNumberType(vectors.type);
  if (vectors.columns > 1)
    return create("CreateDnMat", "DestroyDnMat", vectors.rows, vectors.columns,
                  getLeadingDimension(vectors), vectors.data, type,
                  isColumnMajor(vectors) ? kColumnMajor : kRowMajor);
  refuseIf(vectors.rowStride != 1, "strided vectors");
  return create("CreateDnVec", "DestroyDnVec", vectors.rows, vectors.data,
                type);
}

Contestant RowPeer::makeProduct(const RowOperands &operands, int algorithm,
                                Memory &memory) const {
  sparseltSpmmProblem first = operands.get(0);
  Descriptor x = describe(first.x), y = describe(first.y);
  std::vector<Descriptor> matrices;
  for (int copy : llvm::seq(operands.countCopies()))
    matrices.push_back(
        describe(operands.get(copy).a, operands.pattern.indices.size()));

  std::string function = first.x.columns == 1 ? "SpMV" : "SpMM";
  auto apply = [=, this, scalars = Scalars(operands.problem)](
                   const char *step, int launch, void *last) {
    std::string name = function + step;
    auto with = [&](auto... operations) {
      return tryCall(name.c_str(), handle, operations..., &scalars.alpha,
                     matrices[launch % matrices.size()].get(), x.get(),
                     &scalars.beta, y.get(), getNumberType(first.a.type),
                     algorithm, last);
    };
    return function == "SpMV" ? with(kPlain) : with(kPlain, kPlain);
  };

  call("SetStream", handle, Driver::Stream());
  size_t bytes = 0;
  refuseIf(apply("_bufferSize", 0, &bytes), "algorithm for this");
  std::string label = function + " algorithm " + std::to_string(algorithm);
  Copies workspaces{nullptr, llvm::alignTo(bytes + 1, 256),
                    operands.countCopies()};
  workspaces.first =
      memory.reserve(label, workspaces.stride * workspaces.count);
  // An algorithm without this step refuses it.
  for (int copy : llvm::seq(workspaces.count))
    apply("_preprocess", copy, workspaces.get(copy));

  auto launch = [=, this](int launch, Driver::Stream stream) {
    call("SetStream", handle, stream);
    refuseIf(apply("", launch, workspaces.get(launch)), "algorithm for this");
  };
  launch(0, nullptr);
  return {launch, workspaces.count, label};
}

} // namespace sparselt::bench
