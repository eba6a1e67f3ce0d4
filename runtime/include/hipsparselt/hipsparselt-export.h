/*===- hipsparselt-export.h - Symbol visibility -------------------*- C -*-===*/

#ifndef HIPSPARSELT_EXPORT_H
#define HIPSPARSELT_EXPORT_H

#define HIPSPARSELT_EXPORT __attribute__((visibility("default")))

#endif /* HIPSPARSELT_EXPORT_H */
