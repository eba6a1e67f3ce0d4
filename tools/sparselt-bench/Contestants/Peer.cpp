//===- Peer.cpp - A vendor's library, opened at run time ------------------===//

#include "Contestants/Peer.h"

#include "Support/Environment.h"

namespace sparselt::bench {

bool Peer::isDropIn(SharedLibrary library) {
  // A lookup also searches the libraries that this one needs.
  return library.find<void()>("sparseltMatmul");
}

std::optional<SharedLibrary> Peer::find(const std::string &path,
                                        llvm::ArrayRef<const char *> names) {
  if (!path.empty()) {
    if (auto library = SharedLibrary::open(path.c_str()))
      return library;
    fail(SPARSELT_INVALID_ARGUMENT, "cannot load %s", dlerror());
  }
  // The loader's own search may find the drop-in, under AMD's file name.
  const char *rocm = getEnvironment("ROCM_PATH");
  std::string folder = std::string(rocm ? rocm : "/opt/rocm") + "/lib/";
  for (const std::string &start : {std::string(), folder})
    for (const char *name : names)
      if (auto library = SharedLibrary::open((start + name).c_str());
          library && !isDropIn(*library))
        return library;
  return std::nullopt;
}

int Peer::getDataType(Format format) {
  // In the order of Format.
  constexpr int types[] = {2, 14, 0, 3, 10, 28, 29, 1000, 1001};
  return types[int(format)];
}

void Peer::refuseIf(bool condition, const char *what) {
  if (condition)
    fail(SPARSELT_UNSUPPORTED, "it has no %s", what);
}

} // namespace sparselt::bench
