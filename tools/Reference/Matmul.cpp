//===- Matmul.cpp - The results that a right matmul may give --------------===//

#include "Reference/Matmul.h"

#include "Reference/Random.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace sparselt::reference {
namespace {

/// One f32 operation, which a matrix unit may truncate rather than round.
constexpr double kF32Error = 0x1p-23;

/// A value, and how far from it a kernel may be.
struct Estimate {
  double value = 0, error = 0;

  double getLow() const { return value - error; }
  double getHigh() const { return value + error; }
};

/// Whether f32 adds and multiplies a few such numbers without rounding.
bool isShort(double value) {
  return std::abs(value) <= 0x1p16 && value * 32 == std::trunc(value * 32);
}

Estimate multiply(Estimate x, double factor) {
  double product = x.value * factor;
  bool isExact =
      x.error == 0 && isShort(x.value) && isShort(factor) && isShort(product);
  return {product, x.error * std::abs(factor) +
                       (isExact ? 0 : 2 * kF32Error * std::abs(product))};
}

/// In any order.
Estimate add(std::initializer_list<Estimate> terms) {
  Estimate sum;
  double magnitude = 0;
  bool isExact = true;
  for (const Estimate &term : terms) {
    sum.value += term.value;
    sum.error += term.error;
    magnitude += std::abs(term.value) + term.error;
    isExact &= term.error == 0 && isShort(term.value);
  }
  if (!isExact)
    sum.error += 2 * kF32Error * magnitude;
  return sum;
}

/// What the hardware's approximate exp2 and reciprocal may add.
double getOwnError(const Activation &activation, double x, double y) {
  constexpr double kApproximation = 16 * kF32Error;
  switch (activation.kind) {
  case Activation::Kind::Gelu:
    return kApproximation * std::abs(activation.first * x);
  case Activation::Kind::Sigmoid:
    return kApproximation;
  case Activation::Kind::Tanh:
    return kApproximation * std::abs(activation.second);
  case Activation::Kind::LeakyRelu:
    return isShort(y) ? 0 : kF32Error * std::abs(y);
  default:
    return 0;
  }
}

Estimate activate(const Activation &activation, Estimate x) {
  double low = activation.apply(x.value), high = low;
  if (x.error > 0) {
    // Every activation is monotonic between these points.
    constexpr double kGeluMinimum = -0.75246;
    double threshold = activation.first;
    for (double point : {x.getLow(), x.getHigh(), 0.0, kGeluMinimum, threshold,
                         std::nextafter(threshold, INFINITY)}) {
      double y = activation.apply(std::clamp(point, x.getLow(), x.getHigh()));
      low = std::min(low, y);
      high = std::max(high, y);
    }
  }
  double middle = (low + high) / 2;
  return {middle, (high - low) / 2 + getOwnError(activation, x.value, middle)};
}

/// Decodes A and B once, and multiplies their rows.
class Products {
public:
  explicit Products(const Matmul &matmul)
      : a(matmul.a), b(matmul.b), depth(matmul.a.shape.cols),
        relativeError(getSumError(matmul.a.format)) {}

  Estimate get(int64_t batch, int64_t row, int64_t col) const {
    const float *left = a.getRow(batch, row), *right = b.getRow(batch, col);
    double sum = 0, magnitude = 0;
    for (int64_t k = 0; k < depth; ++k) {
      double product = static_cast<double>(left[k]) * right[k];
      sum += product;
      magnitude += std::abs(product);
    }
    bool isExact = a.isSmallIntegers && b.isSmallIntegers && magnitude < 0x1p24;
    return {sum, isExact ? 0 : magnitude * relativeError};
  }

private:
  struct Operand {
    Shape shape;
    std::vector<float> values;
    bool isSmallIntegers = true;

    explicit Operand(const Matrix &matrix) : shape(matrix.shape) {
      values.reserve(matrix.bits.size());
      for (uint32_t bits : matrix.bits) {
        float value = decode(matrix.format, bits);
        values.push_back(value);
        isSmallIntegers &= std::abs(value) <= 3 && value == std::trunc(value);
      }
    }

    const float *getRow(int64_t batch, int64_t row) const {
      return &values[(batch % shape.batches * shape.rows + row) * shape.cols];
    }
  };

  /// Relative to the sum of the products' magnitudes.
  double getSumError(Format input) const {
    if (isInteger(input))
      return 0;
    double additions = depth / 2.0 * kF32Error;
    // F32 operands are cut to TF32. Hopper's fp8 instructions keep some 13 bits
    // of a partial sum, until it moves to f32.
    if (input == Format::F32)
      return additions + 0x1p-9;
    return isFp8(input) ? additions + 0x1p-10 : additions;
  }

  Operand a, b;
  int64_t depth;
  double relativeError;
};

Estimate applyEpilogue(const Matmul &matmul, Estimate sum, int64_t batch,
                       int64_t row, int64_t col) {
  auto read = [&](const Matrix &matrix) { return matrix.get(batch, row, col); };
  // A factor of 0 means that its operand is not read, and so may hold NaN.
  double alpha = read(matmul.alpha), beta = read(matmul.beta);
  Estimate product = alpha == 0 ? Estimate{} : multiply(sum, alpha);
  Estimate addend = beta == 0 ? Estimate{} : multiply({read(*matmul.c)}, beta);
  Estimate bias{matmul.bias ? read(*matmul.bias) : 0};
  Estimate y = activate(matmul.activation, add({product, addend, bias}));
  if (!matmul.gate)
    return y;
  double gate = read(*matmul.gate);
  return add({multiply(y, gate), {gate}});
}

template <typename Visit>
void forEachSample(const Matmul &matmul, int64_t budget, Visit visit) {
  const Shape &shape = matmul.shape;
  // The epilogue costs about as much as 100 multiplications.
  int64_t samples = budget / (matmul.a.shape.cols + 100);
  if (shape.getCount() <= samples)
    return forEachIndex(shape, visit);

  Random random(0);
  // Mistakes gather at the far edges.
  auto drawIndex = [&](int64_t size) {
    int64_t first = random.oneIn(8) ? std::max<int64_t>(size - 16, 0) : 0;
    return random.between(first, size - 1);
  };
  for (int64_t sample = 0; sample < samples; ++sample) {
    int64_t batch = drawIndex(shape.batches), row = drawIndex(shape.rows);
    visit(batch, row, drawIndex(shape.cols));
  }
}

} // namespace

double Activation::apply(double x) const {
  switch (kind) {
  case Kind::None:
    break;
  case Kind::Relu:
    return std::min<double>(x > first ? x : 0, second);
  case Kind::Gelu:
    return first * x / 2 *
           (1 + std::tanh(0.7978845608028654 * (x + 0.044715 * x * x * x)));
  case Kind::Abs:
    return std::abs(x);
  case Kind::LeakyRelu:
    return x > 0 ? x : first * x;
  case Kind::Sigmoid:
    return 1 / (1 + std::exp(-x));
  case Kind::Tanh:
    return second * std::tanh(first * x);
  }
  return x;
}

std::optional<std::string> findErrors(const Matmul &matmul, const Matrix &d,
                                      int64_t budget) {
  constexpr int kMostShown = 8;
  Products products(matmul);
  std::ostringstream report;
  report.precision(9);
  int64_t checked = 0, wrong = 0;
  forEachSample(matmul, budget, [&](int64_t batch, int64_t row, int64_t col) {
    Estimate expected =
        applyEpilogue(matmul, products.get(batch, row, col), batch, row, col);
    // Rounding is monotonic, so it maps the ends to the ends.
    double low = roundTo(matmul.output, expected.getLow());
    double high = roundTo(matmul.output, expected.getHigh());
    double found = d.get(batch, row, col);
    ++checked;
    if ((found >= low && found <= high) || ++wrong > kMostShown)
      return;
    report << "\n  D[" << batch << "][" << row << "][" << col << "] is "
           << found << ", expected " << low;
    if (high != low)
      report << " to " << high;
  });
  if (wrong == 0)
    return std::nullopt;
  return std::to_string(wrong) + " of " + std::to_string(checked) +
         " elements are wrong:" + report.str();
}

double getRelativeError(const Matmul &matmul, const Matrix &d, int64_t budget) {
  Products products(matmul);
  double largest = 0;
  forEachSample(matmul, budget, [&](int64_t batch, int64_t row, int64_t col) {
    double error = std::abs(
        d.get(batch, row, col) / products.get(batch, row, col).value - 1);
    largest = std::max(largest, std::isnan(error) ? INFINITY : error);
  });
  return largest;
}

} // namespace sparselt::reference
