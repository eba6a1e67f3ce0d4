//===- VectorCompare.cpp - v_cmp and v_cmpx -------------------------------===//

#include "Isa/Valu.h"

using namespace sparselt::sim;

/// Any two values are in exactly one relation; a predicate is a set of them.
enum Relation { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

/// The spellings of each set, in the order of its bits.
static constexpr const char *predicates[] = {
    "f", "lt",  "eq",  "le",  "gt",  "lg ne", "ge",  "o",
    "u", "nge", "nlg", "ngt", "nle", "neq",   "nlt", "tru t"};

template <typename T>
static constexpr LaneRow compareRow{"", [](T a, T b, LaneContext context) {
                                      unsigned relation = a < b    ? Less
                                                          : a == b ? Equal
                                                          : a > b  ? Greater
                                                                   : Unordered;
                                      return (relation & context.truthTable) !=
                                             0;
                                    }};

/// The bit of v_cmp_class's mask: signalling and quiet NaN, then from negative
/// infinity up to positive infinity.
template <typename T>
static unsigned classify(T value) {
  constexpr unsigned mantissaBits = sizeof(T) == 2   ? 10
                                    : sizeof(T) == 4 ? 23
                                                     : 52;
  constexpr U64 magnitudeMask = lowBits(8 * sizeof(T) - 1);
  constexpr U64 infinity = magnitudeMask & ~lowBits(mantissaBits);
  U64 magnitude = toBits(value) & magnitudeMask;
  if (magnitude > infinity)
    return magnitude >> (mantissaBits - 1) & 1;
  unsigned size = (magnitude != 0) + (magnitude >> mantissaBits != 0) +
                  (magnitude == infinity);
  return magnitude == toBits(value) ? 6 + size : 5 - size;
}

template <typename T>
static constexpr LaneRow classRow{
    "", [](T a, U32 mask) { return (mask >> classify(a) & 1) != 0; }};

template <typename T>
static void addCompares(OpcodeTable &table, StringRef type) {
  auto add = [&](StringRef name, const LaneRow &row, unsigned relations) {
    table.add<Valu>("v_cmp_" + name + "_" + type + " v_cmpx_" + name + "_" +
                        type,
                    std::cref(row), relations);
  };
  for (unsigned relations = 0; relations < std::size(predicates); ++relations)
    for (StringRef name : words(predicates[relations]))
      add(name, compareRow<T>, relations);
  if constexpr (!std::is_integral_v<T>)
    add("class", classRow<T>, 0);
}

void sparselt::sim::addVectorCompare(OpcodeTable &table) {
  addCompares<F16>(table, "f16");
  addCompares<F32>(table, "f32");
  addCompares<F64>(table, "f64");
  addCompares<I16>(table, "i16");
  addCompares<I32>(table, "i32");
  addCompares<I64>(table, "i64");
  addCompares<U16>(table, "u16");
  addCompares<U32>(table, "u32");
  addCompares<U64>(table, "u64");
}
