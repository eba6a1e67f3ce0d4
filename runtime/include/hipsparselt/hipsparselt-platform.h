/*===- hipsparselt-platform.h - Types from HIP and hipSPARSE ------*- C -*-===*\
|*
|* The API borrows six types. They come from the vendor's headers where those
|* are present and current, and are defined here, with the same values, where
|* they are not.
|*
\*===----------------------------------------------------------------------===*/

#ifndef HIPSPARSELT_PLATFORM_H
#define HIPSPARSELT_PLATFORM_H

/* As in C, an enum can hold any int, so that a wrong value gets a status. */
#ifdef __cplusplus
#define HIPSPARSELT_INT : int
#else
#define HIPSPARSELT_INT
#endif

/* ROCm's headers refuse to compile unless a platform is chosen. */
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) ||       \
    defined(__HIP__)
#if __has_include(<hip/hip_version.h>) && __has_include(<hip/library_types.h>)
#define HIPSPARSELT_HAS_ROCM
#endif
#endif

#ifdef HIPSPARSELT_HAS_ROCM

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <hip/library_types.h>

/* Programs count on hipsparselt.h to bring the element types. */
#if defined(__cplusplus) && HIP_VERSION_MAJOR >= 6
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>
#ifndef __HIP_PLATFORM_NVIDIA__
#include <hip/hip_bfloat16.h>
#if __has_include(<hip/hip_fp8.h>)
#include <hip/hip_fp8.h>
#endif
#endif
#endif

/* Older releases lack some of the data types. */
#if HIP_VERSION_MAJOR < 6 && !defined(HIP_R_8I)
#define HIP_R_8I ((hipDataType)3)
#define HIP_R_32I ((hipDataType)10)
#define HIP_R_16BF ((hipDataType)14)
#define HIP_R_8F_E4M3_FNUZ ((hipDataType)1000)
#define HIP_R_8F_E5M2_FNUZ ((hipDataType)1001)
#endif
#if HIP_VERSION_MAJOR < 7 && !defined(HIP_R_8F_E4M3)
#define HIP_R_8F_E4M3 ((hipDataType)28)
#define HIP_R_8F_E5M2 ((hipDataType)29)
#endif

#if HIP_VERSION_MAJOR >= 6 && __has_include(<hipsparse/hipsparse.h>)
#include <hipsparse/hipsparse.h>
#endif

#else /* HIPSPARSELT_HAS_ROCM */

#if __has_include(<hip/hip_runtime_api.h>) &&                                  \
    !__has_include(<hip/library_types.h>)
/* The simulator's header, which has streams but no data types. */
#include <hip/hip_runtime_api.h>
#elif defined(__CUDACC__) || defined(CUDART_VERSION) || defined(CUDA_VERSION)
typedef struct CUstream_st *hipStream_t;
#else
typedef struct ihipStream_t *hipStream_t;
#endif

typedef enum HIPSPARSELT_INT {
  HIP_R_32F = 0,
  HIP_R_64F = 1,
  HIP_R_16F = 2,
  HIP_R_8I = 3,
  HIP_R_8U = 8,
  HIP_R_32I = 10,
  HIP_R_32U = 12,
  HIP_R_16BF = 14,
  HIP_R_8F_E4M3 = 28,
  HIP_R_8F_E5M2 = 29,
  HIP_R_8F_E4M3_FNUZ = 1000,
  HIP_R_8F_E5M2_FNUZ = 1001,
} hipDataType;

typedef enum HIPSPARSELT_INT {
  HIP_LIBRARY_MAJOR_VERSION,
  HIP_LIBRARY_MINOR_VERSION,
  HIP_LIBRARY_PATCH_LEVEL,
} hipLibraryPropertyType;

#endif /* HIPSPARSELT_HAS_ROCM */

#ifndef hipsparseVersionMajor

typedef enum HIPSPARSELT_INT {
  HIPSPARSE_STATUS_SUCCESS = 0,
  HIPSPARSE_STATUS_NOT_INITIALIZED = 1,
  HIPSPARSE_STATUS_ALLOC_FAILED = 2,
  HIPSPARSE_STATUS_INVALID_VALUE = 3,
  HIPSPARSE_STATUS_ARCH_MISMATCH = 4,
  HIPSPARSE_STATUS_MAPPING_ERROR = 5,
  HIPSPARSE_STATUS_EXECUTION_FAILED = 6,
  HIPSPARSE_STATUS_INTERNAL_ERROR = 7,
  HIPSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 8,
  HIPSPARSE_STATUS_ZERO_PIVOT = 9,
  HIPSPARSE_STATUS_NOT_SUPPORTED = 10,
  HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES = 11,
} hipsparseStatus_t;

typedef enum HIPSPARSELT_INT {
  HIPSPARSE_OPERATION_NON_TRANSPOSE = 0,
  HIPSPARSE_OPERATION_TRANSPOSE = 1,
  HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE = 2,
} hipsparseOperation_t;

typedef enum HIPSPARSELT_INT {
  HIPSPARSE_ORDER_COLUMN = 1,
  HIPSPARSE_ORDER_COL = 1,
  HIPSPARSE_ORDER_ROW = 2,
} hipsparseOrder_t;

#elif hipsparseVersionMajor < 3
#error "hipSPARSE before 3.0 numbers HIPSPARSE_ORDER_ROW differently"
#endif

#endif /* HIPSPARSELT_PLATFORM_H */
