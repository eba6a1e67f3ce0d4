//===- Context.cpp - The device that a call runs on -----------------------===//

#include "Core/Context.h"

using namespace sparselt;

Context Context::getCurrent() {
  Driver &driver = Driver::get();
  const Device &device = driver.getDevice();
  const Target *target = lookupTarget(device.target);
  if (!target)
    fail(SPARSELT_NO_DEVICE, "%s",
         describeUnknownTarget(device.target).c_str());
  if (target->isAmd() != driver.isHip())
    fail(SPARSELT_NO_DEVICE, "code for %s cannot run on %s",
         device.target.c_str(), device.chip.c_str());
  return {device, *target};
}

void Context::requireInputType(ElementType type) const {
  if (!target.multiplies(type))
    fail(SPARSELT_UNSUPPORTED, "%s does not multiply sparse matrices of %s",
         device.target.c_str(), std::string(getName(type)).c_str());
}
