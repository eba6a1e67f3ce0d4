//===- Modules.cpp - Loading code objects and launching kernels -----------===//

#include "Hip/Runtime.h"
#include "Loader/CodeObject.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstring>

using namespace sparselt::sim;

struct sparselt::sim::Module {
  CodeObject object;
  int device;
  std::map<std::string, hipFunction_t> functions;
};

static hipError_t load(hipModule_t *module, const void *image, U64 maxBytes) {
  return Runtime::call([&](Runtime &runtime) {
    if (!module || !image)
      return hipErrorInvalidValue;
    llvm::Expected<CodeObject> object = CodeObject::load(image, maxBytes);
    if (!object)
      return refuse(hipErrorInvalidImage,
                    "invalid code object: " + toString(object.takeError()));
    if (object->elfMachine != runtime.target->elfMachine)
      return refuse(hipErrorNoBinaryForGpu,
                    "the code object is for machine " +
                        hex(object->elfMachine) + ", not for " +
                        StringRef(runtime.target->name));

    auto loaded = std::make_shared<Module>(
        Module{std::move(*object), thisThread().device});
    const std::vector<U8> &bytes = loaded->object.image;
    runtime.memory.add({addressOf(bytes.data()), bytes.size(), Region::ReadOnly,
                        loaded->device});
    for (const Kernel &kernel : loaded->object.kernels)
      if (!loaded->functions.contains(kernel.name))
        loaded->functions[kernel.name] =
            runtime.functions.add({loaded.get(), &kernel});
    return setResult(module, runtime.modules.add(std::move(loaded)));
  });
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
  return load(module, image, UINT64_MAX);
}

hipError_t hipModuleLoad(hipModule_t *module, const char *path) {
  auto file = llvm::MemoryBuffer::getFile(path ? path : "");
  if (!file)
    return Runtime::call([](Runtime &) { return hipErrorFileNotFound; });
  return load(module, (*file)->getBufferStart(), (*file)->getBufferSize());
}

static void unload(Runtime &runtime, const Module &module) {
  runtime.memory.remove(addressOf(module.object.image.data()));
  for (const auto &[name, function] : module.functions)
    runtime.functions.remove(function);
}

void Runtime::unloadModules(int device) {
  std::erase_if(modules.objects, [&](const auto &entry) {
    if (entry.second->device != device)
      return false;
    unload(*this, *entry.second);
    return true;
  });
}

hipError_t hipModuleUnload(hipModule_t module) {
  return Runtime::call([&](Runtime &runtime) {
    if (const auto *found = runtime.modules.find(module))
      unload(runtime, **found);
    return runtime.modules.remove(module);
  });
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module,
                                const char *name) {
  return Runtime::call([&](Runtime &runtime) {
    const auto *found = runtime.modules.find(module);
    if (!found)
      return hipErrorInvalidHandle;
    if (!name)
      return hipErrorInvalidValue;
    auto entry = (*found)->functions.find(name);
    if (entry == (*found)->functions.end())
      return hipErrorNotFound;
    return setResult(function, entry->second);
  });
}

static hipError_t
withFunction(const void *handle,
             llvm::function_ref<hipError_t(Runtime &, Function &)> body) {
  return Runtime::call([&](Runtime &runtime) {
    Function *function = runtime.functions.find(
        static_cast<hipFunction_t>(const_cast<void *>(handle)));
    return function ? body(runtime, *function) : hipErrorInvalidHandle;
  });
}

static I64 spareLds(const Target &target, const Kernel &kernel) {
  return I64(target.ldsBytes) - kernel.ldsBytes;
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute,
                               hipFunction_t function) {
  return withFunction(function, [&](Runtime &runtime, Function &found) {
    const Kernel &kernel = *found.kernel;
    switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return setResult(value, kernel.maxWorkgroupSize);
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
      return setResult(value, kernel.ldsBytes);
    case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      return setResult(value, kernel.scratchBytes);
    case HIP_FUNC_ATTRIBUTE_NUM_REGS:
      return setResult(value, kernel.usedVgprs + kernel.usedAgprs);
    case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return setResult(value, spareLds(*runtime.target, kernel));
    }
    return hipErrorInvalidValue;
  });
}

/// AMD devices need no opt-in for their LDS, so this only checks the value.
hipError_t hipFuncSetAttribute(const void *function, hipFuncAttribute attribute,
                               int value) {
  return withFunction(function, [&](Runtime &runtime, Function &found) {
    bool isValid =
        attribute == hipFuncAttributePreferredSharedMemoryCarveout ||
        (attribute == hipFuncAttributeMaxDynamicSharedMemorySize &&
         value >= 0 && value <= spareLds(*runtime.target, *found.kernel));
    return isValid ? hipSuccess : hipErrorInvalidValue;
  });
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
    int *blocks, hipFunction_t function, int blockSize,
    size_t dynamicLdsBytes) {
  return withFunction(function, [&](Runtime &runtime, Function &found) {
    const Target &target = *runtime.target;
    const Kernel &kernel = *found.kernel;
    if (blockSize <= 0)
      return hipErrorInvalidValue;
    if (U32(blockSize) > kernel.maxWorkgroupSize ||
        dynamicLdsBytes > target.ldsBytes ||
        I64(dynamicLdsBytes) > spareLds(target, kernel))
      return setResult(blocks, 0);
    // A CU of CDNA and a WGP of RDNA both have four SIMDs.
    U64 registers = kernel.allocatedVgprs + kernel.allocatedAgprs;
    U64 wavesPerSimd =
        target.isCdna()
            ? std::min<U64>(8, 512 / registers)
            : std::min<U64>(16, 1536 / llvm::alignTo(registers, 24));
    U64 byRegisters =
        4 * wavesPerSimd / llvm::divideCeil(blockSize, target.waveSize);
    U64 byLds = target.ldsPerMultiprocessor() /
                std::max<U64>(kernel.ldsBytes + dynamicLdsBytes, 1);
    return setResult(blocks, std::min(byRegisters, byLds));
  });
}

static hipError_t checkSizes(const Launch &launch) {
  const Kernel &kernel = launch.program->kernel;
  auto invalid = [&](const Twine &problem) {
    return refuse(hipErrorInvalidConfiguration,
                  "cannot launch " + kernel.name + ": " + problem);
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    U64 workItems = U64(launch.grid[axis]) * launch.block[axis];
    if (workItems == 0 || workItems > UINT32_MAX || launch.block[axis] > 1024 ||
        (axis > 0 && launch.grid[axis] > 65536))
      return invalid("axis " + Twine(axis) + " has " +
                     Twine(launch.grid[axis]) + " workgroups of " +
                     Twine(launch.block[axis]));
  }
  if (volume(launch.block) > std::min(kernel.maxWorkgroupSize, 1024U))
    return invalid("it allows " + Twine(kernel.maxWorkgroupSize) +
                   " work-items per workgroup, not " +
                   Twine(volume(launch.block)));
  if (launch.dynamicLdsBytes > spareLds(launch.program->target, kernel))
    return invalid("the device has only " +
                   Twine(launch.program->target.ldsBytes) + " bytes of LDS");
  return hipSuccess;
}

static hipError_t gatherArguments(const Kernel &kernel, void **params,
                                  void **extra, std::vector<U8> &bytes) {
  auto invalid = [&](const Twine &problem) {
    return refuse(hipErrorInvalidValue,
                  "cannot launch " + kernel.name + ": " + problem);
  };
  if (params && extra)
    return invalid("arguments are given in both forms");
  const U8 *buffer = nullptr;
  size_t bufferBytes = 0;
  for (; extra && extra[0] != HIP_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<const U8 *>(extra[1]);
    else if (extra[0] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[1])
      bufferBytes = *static_cast<const size_t *>(extra[1]);
    else
      return invalid("'extra' has an unknown key; its terminator is 3");
  }

  bytes.resize(kernel.kernargBytes);
  unsigned index = 0;
  for (const KernelArgument &argument : kernel.arguments) {
    if (argument.isHidden())
      continue;
    const void *value = params ? params[index] : nullptr;
    if (buffer && argument.offset + argument.size <= bufferBytes)
      value = buffer + argument.offset;
    if (!value)
      return invalid("argument " + Twine(index) + " is missing");
    std::memcpy(bytes.data() + argument.offset, value, argument.size);
    ++index;
  }
  return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX,
                                 unsigned gridY, unsigned gridZ,
                                 unsigned blockX, unsigned blockY,
                                 unsigned blockZ, unsigned dynamicLdsBytes,
                                 hipStream_t stream, void **params,
                                 void **extra) {
  return withFunction(function, [&](Runtime &runtime, Function &found) {
    std::optional<Stream> target = runtime.findStream(stream);
    if (!target)
      return hipErrorInvalidHandle;
    if (target->device != found.module->device)
      return refuse(hipErrorInvalidDevice,
                    "cannot launch " + found.kernel->name + " on device " +
                        Twine(target->device) + ": it was loaded for device " +
                        Twine(found.module->device));
    if (!found.program)
      found.program = std::make_unique<Program>(*runtime.target, *found.kernel);

    Launch launch{found.program.get(),
                  target->device,
                  {gridX, gridY, gridZ},
                  {blockX, blockY, blockZ},
                  dynamicLdsBytes};
    if (hipError_t error = checkSizes(launch))
      return error;
    if (hipError_t error =
            gatherArguments(*found.kernel, params, extra, launch.arguments))
      return error;
    return runtime.submit(stream, [function, launch = std::move(launch)](
                                      Runtime &runtime) {
      if (!runtime.functions.find(function))
        return refuse(hipErrorInvalidHandle,
                      "a graph launches a kernel whose module was unloaded");
      runtime.execute(launch);
      return hipSuccess;
    });
  });
}
