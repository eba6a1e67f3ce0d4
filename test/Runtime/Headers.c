/*===- Headers.c - Uses both public headers, as C or as C++ ---------------===*/

#include <hipsparselt/hipsparselt.h>
#include <sparselt.h>

/* An array of negative size is C99's static assertion. */
#define CHECK(name, condition) extern char check##name[(condition) ? 1 : -1]

CHECK(Size, sizeof(hipsparseLtMatmulPlan_t) == 512);
CHECK(Enums, sizeof(hipsparseStatus_t) == 4 && sizeof(sparseltType) == 4);
CHECK(Order, HIPSPARSE_ORDER_COL == 1 && HIPSPARSE_ORDER_ROW == 2);

#ifndef STREAM
#define STREAM hipStream_t
#endif

hipsparseStatus_t prune(const hipsparseLtHandle_t *handle, void *data,
                        STREAM stream) {
  sparseltProblem problem;
  hipsparseLtMatDescriptor_t matrix;
  const hipDataType types[] = {HIP_R_16BF, HIP_R_8I, HIP_R_32I, HIP_R_8F_E4M3,
                               HIP_R_8F_E5M2_FNUZ};
  sparseltInitProblem(&problem);
  sparseltMatmul(&problem, NULL, 0, stream);
  hipsparseLtStructuredDescriptorInit(handle, &matrix, 16, 16, 16, 16, types[0],
                                      HIPSPARSE_ORDER_ROW,
                                      HIPSPARSELT_SPARSITY_50_PERCENT);
  return hipsparseLtSpMMAPrune2(handle, &matrix, 1,
                                HIPSPARSE_OPERATION_NON_TRANSPOSE, data, data,
                                HIPSPARSELT_PRUNE_SPMMA_STRIP, stream);
}
