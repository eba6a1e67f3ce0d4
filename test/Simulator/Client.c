//===- Client.c - A plain C program for the launcher's test ---------------===//
//
// Describes the device. Given a code object and a size, it also runs a kernel
// that writes 512 bytes into an allocation of that size.
//
//===----------------------------------------------------------------------===//

#include <hip/hip_runtime_api.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static int launch(const char *path, size_t outputBytes) {
  hipModule_t module;
  hipFunction_t function;
  void *input, *output;
  void *params[] = {(void *)&output, (void *)&input};
  if (hipModuleLoad(&module, path) ||
      hipModuleGetFunction(&function, module, "vector_add32") ||
      hipMalloc(&input, 4096) || hipMalloc(&output, outputBytes) ||
      hipModuleLaunchKernel(function, 1, 1, 1, 64, 1, 1, 0, nullptr, params,
                            nullptr))
    return 2;
  puts(hipGetErrorString(hipDeviceSynchronize()));
  return 0;
}

int main(int argc, char **argv) {
  // Each name must lead to the copy that this program is linked with.
  const char *names[] = {"libamdhip64.so", "libamdhip64.so.6",
                         "libamdhip64.so.7"};
  for (int i = 0; i < 3; ++i) {
    void *library = dlopen(names[i], RTLD_NOW);
    if (!library || dlsym(library, "hipInit") != (void *)hipInit)
      return 3;
  }

  int count;
  hipDeviceProp_t properties;
  if (hipGetDeviceCount(&count) || hipGetDeviceProperties(&properties, 0))
    return 4;
  printf("%d x %s, %s, %d\n", count, properties.name, properties.gcnArchName,
         properties.multiProcessorCount);
  return argc == 3 ? launch(argv[1], strtoul(argv[2], nullptr, 10)) : 0;
}
