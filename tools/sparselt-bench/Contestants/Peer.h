//===- Peer.h - A vendor's library, opened at run time ----------*- C++ -*-===//
//
// AMD's libraries mirror NVIDIA's, so one class serves each pair. No vendor's
// header is needed: a function's type is that of the arguments given to it.
//
//===----------------------------------------------------------------------===//

#ifndef SPARSELT_BENCH_CONTESTANTS_PEER_H
#define SPARSELT_BENCH_CONTESTANTS_PEER_H

#include "Driver/Driver.h"
#include "Input/Problem.h"

#include "llvm/ADT/ArrayRef.h"

namespace sparselt::bench {

class Peer {
public:
  Peer(const Peer &) = delete;

  /// With its version, such as "cuSPARSELt 800".
  const std::string &getName() const { return name; }

  /// Calls the function whose name is the library's prefix and `suffix`.
  template <typename... Args>
  int tryCall(const char *suffix, Args... args) const {
    return library.get<int(Args...)>((prefix + suffix).c_str())(args...);
  }

  /// Any failure counts as SPARSELT_UNSUPPORTED.
  template <typename... Args>
  void call(const char *suffix, Args... args) const {
    if (int status = tryCall(suffix, args...))
      fail(SPARSELT_UNSUPPORTED, "%s%s returned %d", prefix.c_str(), suffix,
           status);
  }

protected:
  Peer(SharedLibrary library, std::string prefix)
      : library(library), prefix(std::move(prefix)) {}

  /// Opens `path`, or if that is empty the first of `names` that is installed
  /// and is not our own drop-in.
  static std::optional<SharedLibrary> find(const std::string &path,
                                           llvm::ArrayRef<const char *> names);

  static bool isDropIn(SharedLibrary library);

  /// One value for each vendor.
  template <typename T>
  static T pick(T cuda, T hip) {
    return Driver::get().isHip() ? hip : cuda;
  }

  /// cudaDataType and hipDataType.
  static int getDataType(Format format);

  /// Fails with SPARSELT_UNSUPPORTED, saying that the peer lacks `what`.
  static void refuseIf(bool condition, const char *what);

  SharedLibrary library;
  std::string prefix, name;
};

} // namespace sparselt::bench

#endif // SPARSELT_BENCH_CONTESTANTS_PEER_H
