//===- Module.cpp - The extension over sparselt.h -------------------------===//

#include "Bindings.h"
#include "Call.h"

using namespace sparselt::python;

static nb::tuple getDeviceInfo(nb::handle object) {
  std::optional<Array> array;
  std::optional<Call> onItsDevice;
  if (!object.is_none())
    onItsDevice.emplace(array.emplace(object, "the array"));
  sparseltDeviceInfo info;
  check(sparseltGetDeviceInfo(&info));
  nb::list types;
  for (int type = SPARSELT_F16; type <= SPARSELT_E5M2_FNUZ; ++type)
    if (info.inputTypes >> type & 1 && type != SPARSELT_F32)
      types.append(getName(sparseltType(type)));
  return nb::make_tuple(info.name, info.target, nb::tuple(types),
                        isSimulated());
}

NB_MODULE(_native, module) {
  module.attr("VERSION") = sparseltGetVersion();
  module.def("device_info", getDeviceInfo, nb::arg().none());
  bindHostWeights(module);
  bindMatmul(module);
  bindPacking(module);
  bindRows(module);
}
