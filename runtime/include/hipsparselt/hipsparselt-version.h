/*===- hipsparselt-version.h - The release that is implemented ----*- C -*-===*/

#ifndef HIPSPARSELT_VERSION_H
#define HIPSPARSELT_VERSION_H

#define hipsparseltVersionMajor 0
#define hipsparseltVersionMinor 2
#define hipsparseltVersionPatch 9
#define hipsparseltVersionTweak sparselt

#endif /* HIPSPARSELT_VERSION_H */
