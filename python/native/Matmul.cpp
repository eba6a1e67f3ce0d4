//===- Matmul.cpp - A linear layer as a sparseltProblem -------------------===//
//
// Arrays are tokens x channels, and the C API's matrices channels x tokens.
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"
#include "Weight.h"

#include <array>

using namespace sparselt::python;

namespace {

sparseltMatrix transpose(sparseltMatrix matrix) {
  std::swap(matrix.rowStride, matrix.columnStride);
  return matrix;
}

/// A formula's operands, under the names that sparselt/_native.pyi lists.
class Operands {
public:
  void add(const char *name, const sparseltMatrix &matrix) {
    append() = {.name = name, .matrix = transpose(matrix)};
  }
  void add(char letter, size_t index, const sparseltMatrix &matrix) {
    sparseltOperand &operand = append();
    operand = {.name = spell(letter, index), .matrix = transpose(matrix)};
  }
  void add(char letter, size_t index, float scalar) {
    sparseltOperand &operand = append();
    operand = {.name = spell(letter, index), .scalar = scalar};
  }

  void attachTo(sparseltProblem &problem) const {
    problem.operands = operands;
    problem.numOperands = count;
  }

private:
  sparseltOperand &append() {
    if (count == SPARSELT_MAX_OPERANDS)
      throw nb::value_error("an epilogue has at most 32 arrays and outputs");
    return operands[count++];
  }

  /// Names the latest operand.
  const char *spell(char letter, size_t index) {
    auto &name = names[count - 1];
    name = {letter, char('0' + index / 10), char('0' + index % 10), '\0'};
    return name.data();
  }

  int count = 0;
  sparseltOperand operands[SPARSELT_MAX_OPERANDS];
  std::array<char, 4> names[SPARSELT_MAX_OPERANDS];
};

class Matmul {
public:
  Matmul(nb::handle xObject, nb::handle values, nb::handle positions,
         nb::handle counts, uint32_t flags);

  void addOutputs(const nb::list &outputs);
  void addFactors(nb::handle counts);
  /// `object` has a value for each row of the weight, or is None.
  void addChannels(nb::handle object, const char *name, const char *upName);
  void addInputs(nb::handle xScale, const nb::tuple &arrays,
                 const nb::tuple &numbers);
  void run(const char *formula);

private:
  bool isGrouped() const { return problem.flags & SPARSELT_GROUPED; }
  bool isPaired() const { return problem.flags & SPARSELT_PAIRED; }
  bool isStacked() const { return weight.shape.size() == 3; }
  /// Whether x and the outputs have an axis for the stack of weights.
  bool isBatched() const { return isStacked() && !isGrouped(); }

  Array x;
  Weight weight;
  Call call;
  /// What operands broadcast to: the result's shape, after that of any experts.
  std::vector<int64_t> shape;
  sparseltProblem problem;
  Operands operands;
};

Matmul::Matmul(nb::handle xObject, nb::handle values, nb::handle positions,
               nb::handle counts, uint32_t flags)
    : x(xObject, "x"), weight(values, positions), call(x) {
  sparseltInitProblem(&problem);
  problem.flags = flags | (counts.is_none() ? 0 : SPARSELT_GROUPED);
  if (weight.shape.size() > 3 || (isGrouped() && !isStacked()))
    weight.values.refuse(std::string("must have ") +
                         (isGrouped() ? "3" : "2 or 3") +
                         " axes, but has the shape " + toString(weight.shape));
  auto [batch, rows, k] = Layout{weight.shape, isStacked()}.fold();
  if (isPaired() && rows % 2)
    weight.values.refuse("must have as many up rows as gate rows, but has " +
                         std::to_string(rows) + " in all");

  x.requireRank(1 + isBatched());
  x.requireType(weight.values.getType());
  Shape inputs = x.getShape();
  if (inputs.back() != k || (isBatched() && inputs.front() != batch) ||
      (isGrouped() && inputs.size() != 2))
    x.refuse("has the shape " + toString(inputs) +
             ", which does not fit a weight of " + toString(weight.shape));

  problem.batch = batch;
  problem.m = isPaired() ? rows / 2 : rows;
  problem.n = Layout{inputs, isBatched()}.fold().rows;
  problem.k = k;
  if (isGrouped())
    shape.push_back(batch);
  shape.insert(shape.end(), inputs.begin(), inputs.end());
  shape.back() = problem.m;
}

void Matmul::addOutputs(const nb::list &outputs) {
  Layout layout{Shape(shape).subspan(isGrouped()), isBatched()};
  problem.d = transpose(call.write({outputs[0], "out", Array::Write}, layout));
  for (size_t i = 1; i < outputs.size(); ++i) {
    Array output(outputs[i], "out", Array::Write);
    bool isMaximum = output.getShape().empty();
    operands.add('o', i,
                 isMaximum
                     ? sparseltMatrix{call.writeFlat(output), output.getType()}
                     : call.write(output, layout));
  }
}

void Matmul::addFactors(nb::handle counts) {
  problem.a = weight.read(call, isStacked());
  problem.b = transpose(call.read(x, {x.getShape(), isBatched()}));
  if (!isGrouped())
    return;
  Array array(counts, "counts");
  array.requireType(SPARSELT_I32);
  array.requireShape({&problem.batch, 1});
  problem.tokenCounts = static_cast<const int32_t *>(call.readFlat(array));
}

void Matmul::addChannels(nb::handle object, const char *name,
                         const char *upName) {
  if (object.is_none())
    return;
  const Array &array = call.keep(Array(object, name).toOperand());
  Shape channels = Shape(weight.shape).first(weight.shape.size() - 1);
  sparseltMatrix matrix =
      call.read(array, {channels, isStacked(), /*broadcasts=*/true});
  operands.add(name, matrix);
  if (!isPaired())
    return;
  matrix.data = static_cast<char *>(matrix.data) +
                problem.m * matrix.columnStride * array.getElementBytes();
  operands.add(upName, matrix);
}

void Matmul::addInputs(nb::handle xScale, const nb::tuple &arrays,
                       const nb::tuple &numbers) {
  Layout layout{shape, isStacked(), /*broadcasts=*/true};
  if (!xScale.is_none()) {
    Array array(xScale, "x_scale");
    if (!array.getShape().empty() && array.getShape().back() != 1)
      array.refuse("must have a last axis of 1, but has the shape " +
                   toString(array.getShape()));
    operands.add("x_scale", call.read(array, layout));
  }
  for (size_t i = 0; i < arrays.size(); ++i) {
    Array array(arrays[i], "an epilogue's operand");
    operands.add('a', i, call.read(call.keep(array.toOperand()), layout));
  }
  for (size_t i = 0; i < numbers.size(); ++i)
    operands.add('n', i, nb::cast<float>(numbers[i]));
}

void Matmul::run(const char *formula) {
  if (*formula) {
    problem.epilogue = formula;
    operands.attachTo(problem);
  }
  size_t bytes;
  call.run(
      [&](sparseltStream) { return sparseltPrepareMatmul(&problem, &bytes); });
  void *workspace = call.allocate(bytes);
  call.run([&](sparseltStream stream) {
    return sparseltMatmul(&problem, workspace, bytes, stream);
  });
}

void matmul(const char *formula, nb::handle x, nb::handle values,
            nb::handle positions, nb::handle xScale, nb::handle scale,
            nb::handle bias, nb::handle counts, const nb::tuple &arrays,
            const nb::tuple &numbers, uint32_t flags, const nb::list &outputs) {
  Matmul matmul(x, values, positions, counts, flags);
  matmul.addOutputs(outputs);
  matmul.addFactors(counts);
  matmul.addChannels(scale, "scale", "up_scale");
  matmul.addChannels(bias, "bias", "up_bias");
  matmul.addInputs(xScale, arrays, numbers);
  matmul.run(formula);
}

} // namespace

void sparselt::python::bindMatmul(nb::module_ &module) {
  module.attr("FAST_ACCUMULATION") = SPARSELT_FAST_ACCUMULATION;
  module.attr("PAIRED") = SPARSELT_PAIRED;
  module.attr("MAX_OPERANDS") = SPARSELT_MAX_OPERANDS;
  auto required = nb::arg();
  auto optional = nb::arg().none();
  module.def("matmul", matmul, required, required, required, required, optional,
             optional, optional, optional, required, required, required,
             required);
}
