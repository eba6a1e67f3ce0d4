//===- Source.cpp - The compiler's input for an spmm ----------------------===//

#include "Rows/Source.h"

#include "IR/RegionWriter.h"

using namespace sparselt;
using Place = SpmmSignature::Place;

namespace {

/// Writes the op's inputs together with the region that takes them. Within the
/// region, an input `%name` is called `%name_i`.
class SpmmEpilogueWriter {
public:
  explicit SpmmEpilogueWriter(const SpmmSignature &signature);

  std::string getInputs() const {
    return concat("ins(", join(names), " : ", join(types), ")\n      guards [",
                  join(guards), "]");
  }
  std::string getRegion() const {
    return region.finish(elements, {result}, {number});
  }

  /// The function's arguments that it needs besides x and y.
  Strings arguments;

private:
  std::string addInput(const std::string &name, const std::string &type,
                       const std::string &element, int guard = -1);
  std::string addArgument(const std::string &name, const std::string &type,
                          const std::string &element);
  std::string addScalar(const std::string &name, Place place);

  std::string emit(const std::string &op, const std::string &type) {
    return region.emit(concat(op, " : ", type));
  }
  std::string emit(const char *op, const std::string &lhs,
                   const std::string &rhs);
  std::string emitIsNonZero(const std::string &value);

  bool hasParts;
  std::string number, part;
  Strings names, types, guards, elements;
  RegionWriter region;
  std::string result;
};

} // namespace

SpmmEpilogueWriter::SpmmEpilogueWriter(const SpmmSignature &signature)
    : hasParts(isComplex(signature.x.element)),
      number(getName(signature.x.element)),
      part(number.contains("f32") ? "f32" : "f64"),
      elements{"%sum: " + number} {
  std::string alpha = addScalar("%alpha", signature.alpha);
  std::string beta = addScalar("%beta", signature.beta);
  int guard = names.size() - 1;
  std::string product = "%sum";
  if (signature.shift != Place::Absent) {
    std::string shift = addScalar("%shift", signature.shift);
    std::string x = addInput("%x", writeType(signature.x), number);
    product = emit("sub", product, emit("mul", shift, x));
  }
  if (signature.beta == Place::Host) {
    guard = names.size();
    addArgument("%reads_y", "i32", "i32");
  }
  std::string y = addInput("%y", writeType(signature.y), number, guard);

  std::string kept = emit("mul", beta, y);
  std::string all = emit("add", emit("mul", alpha, product), kept);
  result =
      emit(concat("arith.select ", emitIsNonZero(alpha), ", ", all, ", ", kept),
           number);
}

std::string SpmmEpilogueWriter::addInput(const std::string &name,
                                         const std::string &type,
                                         const std::string &element,
                                         int guard) {
  names.push_back(name);
  types.push_back(type);
  guards.push_back(concat(guard));
  elements.push_back(concat(name, "_i: ", element));
  return name + "_i";
}

std::string SpmmEpilogueWriter::addArgument(const std::string &name,
                                            const std::string &type,
                                            const std::string &element) {
  arguments.push_back(concat(name, ": ", type));
  return addInput(name, type, element);
}

std::string SpmmEpilogueWriter::addScalar(const std::string &name,
                                          Place place) {
  if (place == Place::Device)
    return addArgument(name, concat("memref<", number, ">"), number);
  if (!hasParts)
    return addArgument(name, number, number);
  std::string real = addArgument(name + "_re", part, part);
  std::string imaginary = addArgument(name + "_im", part, part);
  return emit(concat("complex.create ", real, ", ", imaginary), number);
}

std::string SpmmEpilogueWriter::emit(const char *op, const std::string &lhs,
                                     const std::string &rhs) {
  std::string name =
      hasParts ? concat("complex.", op) : concat("arith.", op, "f");
  return emit(concat(name, " ", lhs, ", ", rhs), number);
}

std::string SpmmEpilogueWriter::emitIsNonZero(const std::string &value) {
  std::string zero = emit("arith.constant 0.0", part);
  auto differs = [&](const std::string &real) {
    return emit(concat("arith.cmpf une, ", real, ", ", zero), part);
  };
  if (!hasParts)
    return differs(value);
  std::string real = differs(emit("complex.re " + value, number));
  std::string imaginary = differs(emit("complex.im " + value, number));
  return emit(concat("arith.ori ", real, ", ", imaginary), "i1");
}

static std::string writeAttributes(const SpmmSignature &signature) {
  const RowSchedule &s = signature.schedule;
  return concat("attributes {slice = ", signature.sliceHeight,
                " : i32, base = ", signature.indexBase, " : i32, ",
                signature.hasColumnMajorBlocks ? "column_major_blocks," : "",
                "\n        schedule = #sparselt.row_schedule<patch = [", s.rows,
                ", ", s.columns, ", ", s.run, "], lanes = [", s.rowLanes, ", ",
                s.columnLanes, ", ", s.depthLanes, "], unroll = ", s.unroll,
                ", piece = ", s.piece,
                ", repack = ", s.repack ? "true" : "false",
                ", occupancy = ", s.occupancy, ">}");
}

std::string sparselt::writeKernelSource(const SpmmSignature &signature) {
  int32_t block = signature.blockSize;
  std::string values = concat("memref<?x", block, "x", block, "x",
                              getName(signature.x.element), ">");
  std::string x = writeType(signature.x), y = writeType(signature.y);
  auto aligned = [](int bytes) {
    return concat(" {sparselt.facts = #sparselt.facts<align = ", bytes, ">}");
  };
  Strings arguments{
      concat("%values: ", values, aligned(signature.valueAlignment)),
      "%columns: memref<?xi32>" + aligned(signature.columnAlignment)};
  Strings clauses{"sparselt.spmm", concat("sparse(%values, %columns : ", values,
                                          ", memref<?xi32>)")};
  if (signature.hasOffsets) {
    arguments.emplace_back("%offsets: memref<?xi32>");
    clauses.emplace_back("offsets(%offsets : memref<?xi32>)");
  }
  arguments.push_back(concat("%x: ", x, " ", writeFacts(signature.x)));
  arguments.push_back(concat("%y: ", y, " ", writeFacts(signature.y)));

  SpmmEpilogueWriter epilogue(signature);
  clauses.insert(clauses.end(),
                 {concat("dense(%x : ", x, ")"), epilogue.getInputs(),
                  concat("outs(%y : ", y, ")"), writeAttributes(signature)});
  return concat("func.func @spmm(\n    ", join(arguments, ",\n    "), ",\n    ",
                join(epilogue.arguments), ") {\n  ", join(clauses, "\n      "),
                " ", epilogue.getRegion(), "\n  return\n}\n");
}
