//===- Frameworks.cpp - What sparselt.h has for frameworks ----------------===//

#include "sparselt.h"

#include "CApi/Guard.h"
#include "Driver/Driver.h"
#include "Weights/HostWeights.h"

using namespace sparselt;

/// Frameworks give an empty array no address.
template <typename T>
static T *requireUnlessEmpty(T *pointer, bool isEmpty, const char *name) {
  return isEmpty ? pointer : &require(pointer, name);
}

static bool isEmpty(sparseltShape shape) {
  return !shape.batch || !shape.rows || !shape.k;
}

sparseltStatus sparseltExchangeDevice(int32_t *device) {
  return guard([&] {
    int wanted = require(device, "device");
    Driver &driver = Driver::get();
    if (wanted < 0 || wanted >= driver.getDeviceCount())
      fail(SPARSELT_INVALID_ARGUMENT, "there is no device %d", wanted);
    int current = driver.getDevice().ordinal;
    if (current != wanted)
      driver.setDevice(wanted);
    *device = current;
  });
}

sparseltStatus sparseltCheckOnHost(sparseltShape shape,
                                   const sparseltMatrix *in) {
  return guard([&] {
    requireUnlessEmpty(static_cast<char *>(require(in, "in").data),
                       isEmpty(shape), "the input");
    checkOnHost(shape, *in);
  });
}

sparseltStatus sparseltCheckPositions(sparseltShape shape,
                                      const uint8_t *positions) {
  return guard([&] {
    checkPositions(shape,
                   requireUnlessEmpty(positions, isEmpty(shape), "positions"));
  });
}

sparseltStatus sparseltConvertBitmask(sparseltShape shape,
                                      const uint8_t *bitmask,
                                      uint8_t *positions) {
  return guard([&] {
    convertBitmask(shape,
                   requireUnlessEmpty(bitmask, isEmpty(shape), "bitmask"),
                   requireUnlessEmpty(positions, isEmpty(shape), "positions"));
  });
}

sparseltStatus sparseltConvertE4M3(sparseltType to, uint8_t *values,
                                   size_t numValues, float *scales,
                                   size_t numScales) {
  return guard([&] {
    convertE4M3(to, requireUnlessEmpty(values, !numValues, "values"), numValues,
                requireUnlessEmpty(scales, !numScales, "scales"), numScales);
  });
}
