//===- Packing.cpp - Pruning, compressing and quantising ------------------===//

#include "Bindings.h"
#include "Weight.h"

using namespace sparselt::python;

static void prune(nb::handle weightObject, nb::handle outObject, bool byTiles) {
  Array weight(weightObject, "the weight"), out(outObject, "out", Array::Write);
  weight.requireRank(2);
  Layout layout{weight.getShape()};
  if (byTiles && layout.shape.end()[-2] % 4)
    weight.refuse("must have a multiple of 4 rows to be pruned by tiles");
  Call call(weight);
  out.requireType(weight.getType());
  sparseltMatrix to = call.write(out, layout);
  sparseltMatrix from =
      weightObject.is(outObject) ? to : call.read(weight, layout);
  call.run([&](sparseltStream stream) {
    return sparseltPrune(layout.fold(), &from, &to,
                         byTiles ? SPARSELT_PRUNE_TILE : SPARSELT_PRUNE_STRIP,
                         stream);
  });
}

static void checkGroups(nb::handle weightObject, nb::handle flagObject) {
  Array weight(weightObject, "the weight");
  Array flag(flagObject, "the flag", Array::Write);
  weight.requireRank(2);
  flag.requireType(SPARSELT_I32);
  flag.requireShape({});
  Layout layout{weight.getShape()};
  Call call(weight);
  auto *invalid = static_cast<int32_t *>(call.writeFlat(flag));
  sparseltMatrix in = call.read(weight, layout);
  call.run([&](sparseltStream stream) {
    return sparseltCheck(layout.fold(), &in, invalid, stream);
  });
}

static void compress(nb::handle denseObject, nb::handle values,
                     nb::handle positions) {
  Array dense(denseObject, "the weight");
  Weight weight(values, positions, Array::Write);
  Layout layout{weight.shape};
  Call call(dense);
  sparseltSparseMatrix out = weight.write(call);
  sparseltMatrix in = call.read(dense, layout);
  call.run([&](sparseltStream stream) {
    return sparseltCompress(layout.fold(), &in, &out, stream);
  });
}

static void decompress(nb::handle values, nb::handle positions,
                       nb::handle denseObject) {
  Weight weight(values, positions);
  Array dense(denseObject, "out", Array::Write);
  Layout layout{weight.shape};
  Call call(weight.values);
  sparseltMatrix out = call.write(dense, layout);
  sparseltSparseMatrix in = weight.read(call, /*hasBatches=*/false);
  call.run([&](sparseltStream stream) {
    return sparseltDecompress(layout.fold(), &in, &out, stream);
  });
}

static void quantize(nb::handle xObject, nb::handle outObject,
                     nb::handle scaleObject) {
  Array x(xObject, "x"), out(outObject, "out", Array::Write);
  Array scale(scaleObject, "the scale", Array::Write);
  x.requireRank(1);
  scale.requireType(SPARSELT_F32);
  Layout layout{x.getShape()};
  if (scale.getNumElements() != layout.fold().rows)
    scale.refuse("must have one value for each row");
  Call call(x);
  sparseltMatrix to = call.write(out, layout);
  auto *scales = static_cast<float *>(call.writeFlat(scale));
  sparseltMatrix from = call.read(x, layout);
  call.run([&](sparseltStream stream) {
    return sparseltQuantize(layout.fold(), &from, &to, scales, stream);
  });
}

void sparselt::python::bindPacking(nb::module_ &module) {
  module.def("prune", prune);
  module.def("check", checkGroups);
  module.def("compress", compress);
  module.def("decompress", decompress);
  module.def("quantize", quantize);
}
