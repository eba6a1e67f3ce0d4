//===- Link.h - Linking an AMD code object in process -----------*- C++ -*-===//

#ifndef SPARSELT_LIB_TARGET_LINK_H
#define SPARSELT_LIB_TARGET_LINK_H

#include "llvm/Support/Error.h"

namespace sparselt {

/// The shared object that HIP loads, from a relocatable one. Touches no disk.
llvm::Expected<std::string> linkCodeObject(llvm::StringRef object);

} // namespace sparselt

#endif // SPARSELT_LIB_TARGET_LINK_H
