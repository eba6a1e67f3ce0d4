/*===- NoDevice.c - Both APIs, from C, on a machine with no GPU -----------===*/

#include <hipsparselt/hipsparselt.h>
#include <sparselt.h>
#include <stdio.h>

static int failures = 0;

static void expect(int holds, const char *condition) {
  if (!holds) {
    printf("expected %s\n", condition);
    ++failures;
  }
}

#define EXPECT(condition) expect(condition, #condition)

int main(void) {
  hipsparseLtHandle_t handle = {{0}};
  hipsparseLtMatDescriptor_t matrix;
  char *architecture = NULL;
  hipsparseLtInitialize();
  EXPECT(hipsparseLtInit(&handle) != HIPSPARSE_STATUS_SUCCESS);
  EXPECT(hipsparseLtDenseDescriptorInit(&handle, &matrix, 8, 8, 8, 16,
                                        HIP_R_16F, HIPSPARSE_ORDER_ROW) ==
         HIPSPARSE_STATUS_INVALID_VALUE);
  EXPECT(hipsparseLtGetArchName(&architecture) != HIPSPARSE_STATUS_SUCCESS);

  sparseltDeviceInfo device;
  EXPECT(sparseltGetDeviceInfo(&device) == SPARSELT_NO_DEVICE);
  EXPECT(strstr(sparseltGetLastError(), "GPU") != NULL);

  /* These need no device. */
  int version = 0;
  EXPECT(hipsparseLtGetVersion(NULL, &version) == HIPSPARSE_STATUS_SUCCESS);
  sparseltShape shape = {1, 16, 64};
  sparseltMatrix dense = {NULL, SPARSELT_F16, 64, 1, 0};
  size_t bytes = 0;
  EXPECT(sparseltLayOutCompressed(shape, &dense, NULL, NULL, &bytes) ==
         SPARSELT_SUCCESS);
  EXPECT(bytes == 16 * 64 * 2 * 9 / 16);
  return failures != 0;
}
