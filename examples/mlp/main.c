/*===- main.c - Runs the compiled MLP, and compares it with the CPU -------===*/

#include "../device.h"
#include "mlp.h"

#include <math.h>
#include <sparselt.h>
#include <stdio.h>
#include <stdlib.h>

typedef _Float16 Half;

enum { MAX_TOKENS = 300 };

/* The CPU's copies, all of which f16 holds exactly. */
static float x[MAX_TOKENS][MLP_INPUTS], weight1[MLP_HIDDEN][MLP_INPUTS],
    bias1[MLP_HIDDEN], weight2[MLP_OUTPUTS][MLP_HIDDEN];

static float draw(float limit) {
  return (Half)(limit * (2 * (float)drand48() - 1));
}

static void *upload(const void *data, size_t bytes) {
  void *memory = deviceAllocate(bytes);
  deviceCopy(memory, data, bytes);
  return memory;
}

static Matrix describe(void *memory, int64_t rows, int64_t columns) {
  return (Matrix){memory, memory, 0, {rows, columns}, {columns, 1}};
}

typedef struct {
  Matrix values, positions;
} Weight;

/* Fills `dense` with two numbers in each group of four, and packs them as
 * docs/compressed-format.md describes. */
static Weight makeWeight(float *dense, size_t rows, size_t columns) {
  static Half values[MLP_HIDDEN * MLP_INPUTS / 2];
  static uint8_t positions[MLP_HIDDEN * MLP_INPUTS / 8];
  size_t groups = rows * columns / 4;
  memset(positions, 0, sizeof positions);
  for (size_t group = 0; group < groups; ++group) {
    long first = lrand48() % 3, second = first + 1 + lrand48() % (3 - first);
    values[2 * group] = dense[4 * group + first] = draw(0.1f);
    values[2 * group + 1] = dense[4 * group + second] = draw(0.1f);
    positions[group / 2] |= (first | second << 2) << group % 2 * 4;
  }
  return (Weight){
      describe(upload(values, 2 * groups * sizeof(Half)), rows, columns / 2),
      describe(upload(positions, groups / 2), rows, columns / 8)};
}

static double dot(const float *lhs, const float *rhs, int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i)
    sum += (double)lhs[i] * rhs[i];
  return sum;
}

static void runOnCpu(const float *input, double *output) {
  float hidden[MLP_HIDDEN];
  for (int i = 0; i < MLP_HIDDEN; ++i)
    hidden[i] = (Half)fmax(dot(input, weight1[i], MLP_INPUTS) + bias1[i], 0);
  for (int i = 0; i < MLP_OUTPUTS; ++i)
    output[i] = dot(hidden, weight2[i], MLP_HIDDEN) + (7 * i % 16 - 8) / 8.0;
}

int main(void) {
  const char *device = deviceOpen();
  if (!device) {
    fprintf(stderr,
            "There is no AMD or NVIDIA GPU here. To simulate one, run\n"
            "  sparselt-sim --arch=gfx942 -- sparselt-example-mlp-gfx942\n");
    return 2;
  }
  printf("Device: %s\n", device);

  static Half halves[MAX_TOKENS][MLP_INPUTS];
  static double expected[MAX_TOKENS][MLP_OUTPUTS];
  Weight first = makeWeight(&weight1[0][0], MLP_HIDDEN, MLP_INPUTS);
  Weight second = makeWeight(&weight2[0][0], MLP_OUTPUTS, MLP_HIDDEN);
  for (int i = 0; i < MLP_HIDDEN; ++i)
    bias1[i] = draw(1);
  for (int token = 0; token < MAX_TOKENS; ++token) {
    for (int i = 0; i < MLP_INPUTS; ++i)
      halves[token][i] = x[token][i] = draw(1);
    runOnCpu(x[token], expected[token]);
  }
  void *deviceBias = upload(bias1, sizeof bias1);
  Vector bias = {deviceBias, deviceBias, 0, MLP_HIDDEN, 1};

  /* Up to 64 tokens get the decode kernels, and more the prefill kernels. */
  const int counts[] = {1, 7, 64, 65, MAX_TOKENS};
  for (size_t run = 0; run < sizeof counts / sizeof *counts; ++run) {
    static float y[MAX_TOKENS][MLP_OUTPUTS];
    int tokens = counts[run];
    memset(y, 0xFF, sizeof y);
    Matrix input =
        describe(upload(halves, tokens * sizeof *halves), tokens, MLP_INPUTS);
    Matrix output =
        describe(upload(y, tokens * sizeof *y), tokens, MLP_OUTPUTS);

    sparseltBeginPrograms(/*stream=*/nullptr);
    mlp(&input, &first.values, &first.positions, &bias, &second.values,
        &second.positions, &output);
    if (sparseltEndPrograms() != SPARSELT_SUCCESS) {
      fprintf(stderr, "The MLP failed: %s\n", sparseltGetLastError());
      return EXIT_FAILURE;
    }
    deviceCopy(y, output.aligned, tokens * sizeof *y);
    deviceFree(input.aligned);
    deviceFree(output.aligned);

    double largest = 0;
    for (int token = 0; token < tokens; ++token)
      for (int i = 0; i < MLP_OUTPUTS; ++i) {
        double error = fabs(y[token][i] - expected[token][i]);
        largest = isnan(error) ? INFINITY : fmax(largest, error);
      }
    /* A hidden value that rounds to the other f16 moves an output by 2e-4. */
    const double tolerance = 1e-3;
    printf("%3d tokens: error %.1e against the CPU, which is %s\n", tokens,
           largest, largest <= tolerance ? "right" : "WRONG");
    if (largest > tolerance)
      return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
