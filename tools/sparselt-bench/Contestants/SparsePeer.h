//===- SparsePeer.h - cuSPARSELt or hipSPARSELt -----------------*- C++ -*-===//

#ifndef SPARSELT_BENCH_CONTESTANTS_SPARSEPEER_H
#define SPARSELT_BENCH_CONTESTANTS_SPARSEPEER_H

#include "Contestants/Contestant.h"
#include "Contestants/Peer.h"
#include "Data/Operands.h"
#include "Data/Weight.h"

namespace sparselt::bench {

class SparsePeer : public Peer {
public:
  /// Null if `path` is empty and the library is not installed.
  static std::unique_ptr<SparsePeer> open(const std::string &path);

  explicit SparsePeer(SharedLibrary library);

  /// The nearest problem that the library takes.
  static Problem adapt(const Problem &problem);

  /// Searches if `searchIterations` is given; 0 is the library's default.
  Contestant makeMatmul(const Operands &operands, Weight &weight,
                        Memory &memory,
                        std::optional<int32_t> searchIterations) const;

  size_t getCompressedBytes(const Problem &problem) const;

  Contestant makePacking(const Problem &problem, Copies input, void *output,
                         Memory &memory) const;

private:
  /// Any of the library's structs, at the largest size that a release had.
  struct alignas(16) Opaque {
    char bytes[11024] = {};
  };
  using Object = std::shared_ptr<Opaque>;
  struct Plan;
  struct CompressedSizes {
    size_t result, scratch;
  };

  /// Calls `init` on a new object, which `destroy` will end.
  template <typename... Args>
  Object create(const char *init, const char *destroy, Args... args) const;
  Object describe(const Storage &storage, bool isStructured) const;
  void setEpilogue(Opaque *matmul, const Operands &operands) const;
  CompressedSizes getSizes(const char *function, const Object &object) const;
  int32_t getAttribute(const Plan &plan, int attribute) const;

  Opaque handle;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_CONTESTANTS_SPARSEPEER_H
