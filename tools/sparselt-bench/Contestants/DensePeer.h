//===- DensePeer.h - cuBLASLt or hipBLASLt ----------------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_CONTESTANTS_DENSEPEER_H
#define SPARSELT_BENCH_CONTESTANTS_DENSEPEER_H

#include "Contestants/Contestant.h"
#include "Contestants/Peer.h"
#include "Data/Operands.h"
#include "Data/Weight.h"

namespace sparselt::bench {

/// Multiplies the pruned weight, zeros and all, with the kernel that the
/// library's heuristic ranks first.
class DensePeer : public Peer {
public:
  /// Null if `path` is empty and the library is not installed.
  static std::unique_ptr<DensePeer> open(const std::string &path);

  explicit DensePeer(SharedLibrary library);

  /// The nearest problem that the library takes.
  static Problem adapt(const Problem &problem);

  Contestant makeMatmul(const Operands &operands, Weight &weight,
                        Memory &memory, bool hasFastSums) const;

private:
  using Object = std::shared_ptr<void>;

  /// `kind` is the start of its functions' names, such as "MatrixLayout".
  template <typename... Args>
  Object create(const std::string &kind, Args... args) const;
  Object describe(const Storage &storage) const;
  void setEpilogue(const Object &matmul, const Operands &operands) const;

  template <typename T>
  void set(const char *function, const Object &object, int attribute,
           T value) const {
    call(function, object.get(), attribute, &value, sizeof(T));
  }

  void *handle = nullptr;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_CONTESTANTS_DENSEPEER_H
