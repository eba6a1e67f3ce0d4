//===- Formula.cpp - The region of a caller's formula ---------------------===//

#include "Formula/Formula.h"
#include "IR/Epilogue.h"
#include "IR/RegionWriter.h"

#include <algorithm>
#include <bit>
#include <cstdio>

using namespace sparselt;

using Value = RegionWriter::Value;

//===----------------------------------------------------------------------===//
// Builtins
//===----------------------------------------------------------------------===//

static Value plain(RegionWriter &w, const char *op, const Strings &x) {
  return w.apply(op, x);
}

static Value fusable(RegionWriter &w, const char *op, const Strings &x) {
  return w.apply(op, x, " fastmath<contract>");
}

static Value comparison(RegionWriter &w, const char *predicate,
                        const Strings &x) {
  Value one = w.constant("1.0"), zero = w.constant("0.0");
  return w.select(w.compare(predicate, x[0], x[1]), one, zero);
}

static Value where(RegionWriter &w, const char *, const Strings &x) {
  return w.select(w.compare("une", x[0], w.constant("0.0")), x[1], x[2]);
}

static Value sigmoid(RegionWriter &w, const char *, const Strings &x) {
  return w.timesSigmoid(w.constant("1.0"), x[0]);
}

static Value silu(RegionWriter &w, const char *, const Strings &x) {
  return w.timesSigmoid(x[0], x[0]);
}

template <Value (RegionWriter::*Method)(const Value &)>
static Value activation(RegionWriter &w, const char *, const Strings &x) {
  return (w.*Method)(x[0]);
}

static constexpr Builtin kBuiltins[] = {
    {"+", 2, fusable, "arith.addf"},
    {"-", 2, fusable, "arith.subf"},
    {"*", 2, fusable, "arith.mulf"},
    {"/", 2, plain, "arith.divf"},
    {"0-", 1, plain, "arith.negf"},
    {"<", 2, comparison, "olt"},
    {"<=", 2, comparison, "ole"},
    {">", 2, comparison, "ogt"},
    {">=", 2, comparison, "oge"},
    {"==", 2, comparison, "oeq"},
    {"!=", 2, comparison, "une"},
    {"abs", 1, plain, "math.absf"},
    {"ceil", 1, plain, "math.ceil"},
    {"cos", 1, plain, "math.cos"},
    {"erf", 1, plain, "math.erf"},
    {"exp", 1, plain, "math.exp"},
    {"exp2", 1, plain, "math.exp2"},
    {"expm1", 1, plain, "math.expm1"},
    {"floor", 1, plain, "math.floor"},
    {"gelu", 1, activation<&RegionWriter::geluByErf>},
    {"gelu_tanh", 1, activation<&RegionWriter::geluByTanh>},
    {"log", 1, plain, "math.log"},
    {"log1p", 1, plain, "math.log1p"},
    {"log2", 1, plain, "math.log2"},
    {"max", 2, plain, "arith.maximumf"},
    {"min", 2, plain, "arith.minimumf"},
    {"pow", 2, plain, "math.powf"},
    {"relu", 1, activation<&RegionWriter::relu>},
    {"round", 1, plain, "math.roundeven"},
    {"rsqrt", 1, plain, "math.rsqrt"},
    {"sigmoid", 1, sigmoid},
    {"silu", 1, silu},
    {"sin", 1, plain, "math.sin"},
    {"sqrt", 1, plain, "math.sqrt"},
    {"tanh", 1, activation<&RegionWriter::tanh>},
    {"where", 3, where}};

const Builtin *sparselt::findBuiltin(std::string_view name) {
  const Builtin *found = std::ranges::find(kBuiltins, name, &Builtin::name);
  return found == std::end(kBuiltins) ? nullptr : found;
}

//===----------------------------------------------------------------------===//
// The region
//===----------------------------------------------------------------------===//

static Value writeNumber(RegionWriter &w, float number) {
  char bits[sizeof "0x12345678"];
  std::snprintf(bits, sizeof bits, "0x%08X", std::bit_cast<uint32_t>(number));
  return w.constant(bits);
}

Epilogue sparselt::writeFormula(const Signature &signature) {
  const EpilogueFormula &formula = *signature.formula;
  RegionWriter w;
  Epilogue epilogue;
  Strings arguments, values(formula.nodes.size());
  auto getType = [&](Role role) {
    return signature.has(role) ? signature.operands[role].element
                               : ElementType::F32;
  };
  auto addInput = [&](Role role) {
    epilogue.inputs.push_back(role);
    Value element = getArgumentName(role) + "_in";
    arguments.push_back(concat(element, ": ", getName(getType(role))));
    return element;
  };

  ElementType sumType = getAccumulatorType(getType(kValues));
  for (std::string_view name : getSumNames(signature.isPaired)) {
    Value sum = concat("%sum", arguments.size());
    arguments.push_back(concat(sum, ": ", getName(sumType)));
    if (int variable = formula.find(name); variable >= 0)
      values[formula.variables[variable].node] =
          signature.multiplies() ? w.widen(sum, sumType) : w.constant("0.0");
  }
  if (signature.has(kCounts))
    addInput(kCounts);
  std::vector<int> yielded{formula.variables[formula.find(kResultName)].node};
  for (int index = 0; index < signature.numNamed; ++index) {
    auto role = Role(kFirstNamed + index);
    const Variable &variable = formula.variables[signature.variables[index]];
    if (variable.kind == Variable::Input) {
      values[variable.node] = w.widen(addInput(role), getType(role));
    } else {
      epilogue.outputs.push_back(role);
      yielded.push_back(variable.node);
    }
  }

  for (size_t index = 0; index < values.size(); ++index) {
    const Node &node = formula.nodes[index];
    Strings operands;
    for (int argument : node.arguments)
      operands.push_back(values[argument]);
    if (node.function)
      values[index] = node.function->write(w, node.function->op, operands);
    else if (values[index].empty())
      values[index] = writeNumber(w, node.number);
  }

  Strings results, types;
  for (size_t index = 0; index < yielded.size(); ++index) {
    ElementType type = getType(epilogue.outputs[index]);
    results.push_back(w.narrow(values[yielded[index]], type));
    types.emplace_back(getName(type));
  }
  epilogue.region = w.finish(arguments, results, types);
  return epilogue;
}
