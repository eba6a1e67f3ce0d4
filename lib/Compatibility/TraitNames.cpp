//===- TraitNames.cpp - Name traits as an MLIR built by clang does --------===//
//
// MLIR identifies a trait by the name that the compiler prints for it, applied
// to a local class. Clang prints `Trait<Empty>`, and GCC adds the function that
// the class is local to. Code from GCC and an MLIR from clang, as Debian's is,
// would thus disagree on every trait, and see no terminators. With such an
// MLIR, the linker's --wrap leads the registration of each name through here.
//
//===----------------------------------------------------------------------===//

#include "mlir/Support/TypeID.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

#include <mutex>

using namespace mlir;

TypeID registerName(StringRef name) asm("__real_" SPARSELT_REGISTER_TYPE_ID);
TypeID registerAsClang(StringRef name) asm("__wrap_" SPARSELT_REGISTER_TYPE_ID);

TypeID registerAsClang(StringRef name) {
  auto [trait, argument] = name.split("<mlir::TypeID::get<");
  if (!argument.ends_with("::Empty>"))
    return registerName(name);

  // MLIR refers to the name for as long as the process lives.
  static auto *names = new llvm::StringSet<>;
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  return registerName(names->insert((trait + "<Empty>").str()).first->getKey());
}
