//===- Vendors.h - The two drivers ------------------------------*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_DRIVER_VENDORS_H
#define SPARSELT_RUNTIME_DRIVER_VENDORS_H

#include "Driver/Driver.h"

namespace sparselt {

inline constexpr int kHipMemcpyDefault = 4;

/// Both fail if the library finds no device.
std::unique_ptr<Driver> createHipDriver(SharedLibrary library);
std::unique_ptr<Driver> createCudaDriver(SharedLibrary library);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_DRIVER_VENDORS_H
