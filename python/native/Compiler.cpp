//===- Compiler.cpp - The extension over the compiler's C API -------------===//
//
// It is a module of its own, so that importing sparselt does not load LLVM.
//
//===----------------------------------------------------------------------===//

#include "sparselt-c/Compiler.h"

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

namespace nb = nanobind;

using Outputs = std::vector<std::pair<sparseltOutputKind, std::string>>;

static void collect(void *outputs, sparseltOutputKind kind, const char *data,
                    size_t size) {
  static_cast<Outputs *>(outputs)->emplace_back(kind, std::string(data, size));
}

static nb::tuple compile(const char *source, const char *target) {
  Outputs outputs;
  int failure;
  {
    nb::gil_scoped_release release;
    failure = sparseltCompileWithListings(source, target, collect, &outputs);
  }
  auto select = [&](sparseltOutputKind wanted) {
    nb::list selected;
    for (const auto &[kind, data] : outputs)
      if (kind == wanted)
        selected.append(nb::bytes(data.data(), data.size()));
    return selected;
  };
  return nb::make_tuple(
      !failure, select(SPARSELT_OUTPUT_DIAGNOSTIC),
      select(SPARSELT_OUTPUT_CODE), select(SPARSELT_OUTPUT_LAUNCH),
      select(SPARSELT_OUTPUT_ASSEMBLY), select(SPARSELT_OUTPUT_RUNG));
}

NB_MODULE(_compiler, module) { module.def("compile", compile); }
