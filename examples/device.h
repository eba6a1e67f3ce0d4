/*===- device.h - GPU memory for the examples ---------------------*- C -*-===*\
|*
|* A real program calls hipMalloc and hipMemcpy, or CUDA's equivalents. These
|* find whichever is installed at run time, so the examples build with neither.
|* A call that fails ends the program.
|*
\*===----------------------------------------------------------------------===*/

#ifndef SPARSELT_EXAMPLES_DEVICE_H
#define SPARSELT_EXAMPLES_DEVICE_H

#include <stddef.h>

/* Returns the name of the first GPU, or NULL if there is none. */
const char *deviceOpen(void);

void *deviceAllocate(size_t bytes);
void deviceFree(void *memory);

/* Copies in either direction, after the work on the default stream. */
void deviceCopy(void *to, const void *from, size_t bytes);

#endif /* SPARSELT_EXAMPLES_DEVICE_H */
