/*===- device.c - GPU memory for the examples -----------------------------===*/

#include "device.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void *library;
static bool isHip;

static void *find(const char *name) {
  void *function = dlsym(library, name);
  if (!function) {
    fprintf(stderr, "The GPU's driver has no %s.\n", name);
    exit(EXIT_FAILURE);
  }
  return function;
}

static void check(int error, const char *name) {
  if (error != 0) {
    fprintf(stderr, "%s failed with error %d.\n", name, error);
    exit(EXIT_FAILURE);
  }
}

/* Calls the driver's function `name`, which has these types of parameters. */
#define CALL(name, parameters, ...)                                            \
  check(((int(*) parameters)find(name))(__VA_ARGS__), name)

/* A driver may well be installed on a machine without its GPU. */
static bool tryDriver(const char *file, const char *init, const char *count) {
  int devices = 0;
  library = dlopen(file, RTLD_NOW);
  return library && ((int (*)(unsigned))find(init))(0) == 0 &&
         ((int (*)(int *))find(count))(&devices) == 0 && devices > 0;
}

const char *deviceOpen(void) {
  static const char *const hipFiles[] = {"libamdhip64.so", "libamdhip64.so.7",
                                         "libamdhip64.so.6"};
  for (size_t i = 0; i < sizeof hipFiles / sizeof *hipFiles && !isHip; ++i)
    isHip = tryDriver(hipFiles[i], "hipInit", "hipGetDeviceCount");
  if (!isHip) {
    if (!tryDriver("libcuda.so.1", "cuInit", "cuDeviceGetCount"))
      return nullptr;
    void *context;
    CALL("cuDevicePrimaryCtxRetain", (void **, int), &context, 0);
    CALL("cuCtxSetCurrent", (void *), context);
  }

  static char name[256];
  CALL(isHip ? "hipDeviceGetName" : "cuDeviceGetName", (char *, int, int), name,
       sizeof name, 0);
  return name;
}

void *deviceAllocate(size_t bytes) {
  void *memory;
  CALL(isHip ? "hipMalloc" : "cuMemAlloc_v2", (void **, size_t), &memory,
       bytes);
  return memory;
}

void deviceFree(void *memory) {
  CALL(isHip ? "hipFree" : "cuMemFree_v2", (void *), memory);
}

void deviceCopy(void *to, const void *from, size_t bytes) {
  const int hipMemcpyDefault = 4;
  if (isHip)
    CALL("hipMemcpy", (void *, const void *, size_t, int), to, from, bytes,
         hipMemcpyDefault);
  else
    CALL("cuMemcpy", (void *, const void *, size_t), to, from, bytes);
}
