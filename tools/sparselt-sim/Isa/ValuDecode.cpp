//===- ValuDecode.cpp - The modifiers of the VALU encodings ---------------===//

#include "Isa/Valu.h"

using namespace sparselt::sim;

using Bits = llvm::SmallVector<unsigned, 8>;

static bool bitAt(const Bits &bits, unsigned index, bool otherwise = false) {
  return index < bits.size() ? bits[index] : otherwise;
}

static BitField half(bool isHigh) { return {U8(16 * isHigh), 16}; }

static std::optional<BitField> decodeSdwaField(Decoder &decoder,
                                               StringRef name) {
  std::optional<StringRef> value = decoder.text(name);
  if (!value)
    return std::nullopt;
  if (value->consume_front("BYTE_"))
    return BitField{U8(8 * (value->front() - '0')), 8};
  return value->starts_with("WORD_") ? half(*value == "WORD_1") : BitField();
}

/// Whether a 16-bit result leaves the register's other half alone. On CDNA only
/// the instructions that were new or redefined in gfx9 and later do.
static bool keepsOtherHalf(const Decoder &decoder,
                           const LaneFunction &function) {
  StringRef name = decoder.mnemonic();
  if (!decoder.target.isCdna())
    return true;
  if (name.contains("_legacy_"))
    return false;
  return function.numSources() == 3 || name == "v_add_i16" ||
         name == "v_sub_i16" || name.contains("fp8") || name.contains("bf8");
}

static LaneSource decodeSource(Decoder &decoder, ValueType type,
                               ValueType constantType) {
  Token token = decoder.peek();
  LaneSource source{.operand = decoder.read(constantType),
                    .type = type,
                    .signExtended = token.signExtended,
                    .absolute = token.absolute,
                    .negated = token.negated};
  if (token.highHalf)
    source.field = half(true);
  return source;
}

/// `isHalf` marks the sources that v_fma_mix reads as f16.
static void decodeOperands(Decoder &decoder, LaneOperation &operation,
                           const Bits &isHalf = {}) {
  const LaneFunction &function = operation.function;
  if (function.result.bits) {
    if (function.result.bits == 16) {
      operation.resultField = half(decoder.peek().highHalf);
      if (keepsOtherHalf(decoder, function))
        operation.rest = LaneOperation::Keep;
    }
    operation.result = decoder.write();
  }
  operation.writesExec = decoder.mnemonic().starts_with("v_cmpx_");
  if (operation.writesExec)
    decoder.alsoWrite(decoder.laneMask(reg::exec));
  if (function.hasFlag && (!operation.writesExec || decoder.target.isCdna()))
    operation.flagResult = decoder.writeScalar();

  for (unsigned i = 0; i < function.numSources(); ++i) {
    ValueType type = function.sources[i];
    if (decoder.operandsLeft())
      operation.sources.push_back(decodeSource(
          decoder, type, bitAt(isHalf, i) ? ValueType::of<F16>() : type));
    else if (type.kind == ValueType::LaneMask)
      operation.sources.push_back(
          {decoder.alsoRead(decoder.laneMask(reg::vcc)), type});
    else
      operation.sources.push_back(
          {decoder.alsoRead(operation.result), type, operation.resultField});
  }
}

static void decodeSdwa(Decoder &decoder, LaneOperation &operation) {
  for (unsigned i = 0; i < operation.sources.size(); ++i)
    if (auto field =
            decodeSdwaField(decoder, "src" + std::to_string(i) + "_sel"))
      operation.sources[i].field = *field;
  if (auto field = decodeSdwaField(decoder, "dst_sel"))
    operation.resultField = *field;
  if (std::optional<StringRef> rest = decoder.text("dst_unused"))
    operation.rest = *rest == "UNUSED_PRESERVE" ? LaneOperation::Keep
                     : *rest == "UNUSED_SEXT"   ? LaneOperation::SignExtend
                                                : LaneOperation::Zero;
}

/// op_sel has a bit for each written source, then one for the result. An 8-bit
/// source takes the first two bits as the number of its byte.
static void decodeOpSel(Decoder &decoder, LaneOperation &operation) {
  Bits select = decoder.list("op_sel");
  if (operation.function.sources[0].bits == 8) {
    unsigned byte = bitAt(select, 0) + 2 * bitAt(select, 1);
    byte = decoder.integer("byte_sel").value_or(byte);
    if (byte != 0)
      operation.sources[0].field = {U8(8 * byte), 8};
    std::fill_n(select.begin(), std::min<size_t>(select.size(), 2), 0);
  }
  for (unsigned i = 0; i < select.size(); ++i) {
    if (!select[i])
      continue;
    bool isResult = i + 1 == select.size();
    if (isResult && operation.function.result.bits == 16)
      operation.resultField = half(true);
    else if (i < operation.sources.size() &&
             operation.sources[i].type.bits == 16)
      operation.sources[i].field = half(true);
    else
      decoder.reject(fault::unknownModifier,
                     "op_sel is only modelled for 16-bit operands");
  }
}

static void decodeMix(Decoder &decoder, LaneOperation &operation) {
  Bits select = decoder.list("op_sel"), isHalf = decoder.list("op_sel_hi");
  decodeOperands(decoder, operation, isHalf);
  for (unsigned i = 0; i < operation.sources.size(); ++i)
    if (bitAt(isHalf, i)) {
      operation.sources[i].field = half(bitAt(select, i));
      operation.sources[i].widensHalf = true;
    }
  if (decoder.mnemonic().contains("mixhi"))
    operation.resultField = half(true);
}

/// Narrows a packed operand to its low or high element.
static void selectElement(Operand &operand, BitField &field, unsigned bits,
                          bool isHigh) {
  if (bits == 16) {
    field = half(isHigh);
  } else if (operand.isRegister()) {
    operand.first += isHigh && operand.count > 1;
    operand.count = 1;
  } else if (isHigh) {
    operand.constant >>= 32;
  }
}

/// Turns an operation on packed operands into one for each element.
static void unpack(Decoder &decoder,
                   llvm::SmallVectorImpl<LaneOperation> &operations) {
  Bits select[] = {decoder.list("op_sel"), decoder.list("op_sel_hi")};
  Bits negate[] = {decoder.list("neg_lo"), decoder.list("neg_hi")};
  if (decoder.target.family == Family::Cdna4 &&
      decoder.mnemonic() == "v_pk_fma_f32" && select[0] == Bits{0, 1, 0})
    decoder.reject(fault::hazard,
                   "gfx950 is reported to execute this form wrongly at times; "
                   "compile with -packed-fp32-ops");
  bool isMove = decoder.mnemonic() == "v_pk_mov_b32";

  operations.push_back(operations.front());
  for (bool isHigh : {false, true}) {
    LaneOperation &operation = operations[isHigh];
    unsigned bits = operation.function.result.bits;
    selectElement(operation.result, operation.resultField, bits, isHigh);
    operation.rest = LaneOperation::Keep;
    for (unsigned i = 0; i < operation.sources.size(); ++i) {
      LaneSource &source = operation.sources[i];
      selectElement(source.operand, source.field, bits,
                    isMove ? bitAt(select[0], i)
                           : bitAt(select[isHigh], i, isHigh));
      source.negated = bitAt(negate[isHigh], i);
    }
    // Each half of a packed move comes from the source of the same number.
    if (isMove)
      operation.sources[0] = operation.sources[isHigh];
  }
}

static void decodeOutputModifiers(Decoder &decoder, const LaneRow &row,
                                  LaneOperation &operation) {
  if (row.function.result.kind == ValueType::Float) {
    operation.clamps = decoder.flag("clamp");
    operation.outputScale = F32(decoder.integer("mul").value_or(1)) /
                            F32(decoder.integer("div").value_or(1));
  } else if (row.saturating.call && decoder.flag("clamp")) {
    operation.function = row.saturating;
  }
}

/// A swap is two moves that happen at once.
static void addReverseMove(Decoder &decoder,
                           llvm::SmallVectorImpl<LaneOperation> &operations) {
  LaneOperation reverse = operations.front();
  LaneSource &source = reverse.sources.front();
  std::swap(reverse.result, source.operand);
  reverse.resultField = std::exchange(source.field, reverse.resultField);
  if (reverse.function.result.bits == 16)
    reverse.resultField.width = 16;
  decoder.alsoWrite(reverse.result);
  decoder.alsoRead(source.operand);
  operations.push_back(reverse);
}

/// The executor trusts the operands to be as wide as the function's types.
static void checkWidths(Decoder &decoder, const LaneOperation &operation) {
  auto check = [&](const Operand &operand, ValueType type) {
    bool fits = type.kind == ValueType::LaneMask
                    ? !operand.isVector()
                    : type.bits != 64 || operand.count != 1;
    if (!fits)
      decoder.reject(fault::unknownModifier, "an operand has the wrong size");
  };
  check(operation.result, operation.function.result);
  for (const LaneSource &source : operation.sources)
    check(source.operand, source.type);
}

Valu::Valu(Decoder &decoder, const LaneRow &row, unsigned truthTable)
    : Instruction(decoder.mnemonic().starts_with("v_accvgpr_")
                      ? InstructionClass::AccumulatorMove
                      : InstructionClass::Valu),
      operations(1), permutation(LanePermutation::decode(decoder)) {
  LaneOperation &operation = operations.front();
  operation.function = row.function;
  operation.context.truthTable = decoder.integer("bitop3").value_or(truthTable);
  for (auto format : {Float8Format::E4M3, Float8Format::E5M2})
    operation.context.float8[format] =
        &Float8Format::get(format, decoder.target.family == Family::Cdna3);
  if (decoder.mnemonic().ends_with("_iu8")) {
    Bits isSigned = decoder.list("neg_lo");
    operation.context.signedSources =
        bitAt(isSigned, 0) + 2 * bitAt(isSigned, 1);
  }
  decodeOutputModifiers(decoder, row, operation);

  if (decoder.mnemonic().starts_with("v_fma_mix")) {
    decodeMix(decoder, operation);
  } else if (decoder.mnemonic().starts_with("v_pk_")) {
    decodeOperands(decoder, operation);
    unpack(decoder, operations);
  } else {
    decodeOperands(decoder, operation);
    decodeSdwa(decoder, operation);
    decodeOpSel(decoder, operation);
  }
  if (decoder.mnemonic().starts_with("v_swap_"))
    addReverseMove(decoder, operations);
  for (const LaneOperation &each : operations)
    checkWidths(decoder, each);
}

void sparselt::sim::addLaneRows(OpcodeTable &table,
                                std::span<const LaneRow> rows,
                                StringRef suffix) {
  for (const LaneRow &row : rows)
    for (StringRef name : words(row.mnemonics))
      table.add<Valu>(name + suffix + " v_pk_" + name.substr(2) + suffix,
                      std::cref(row));
}

void sparselt::sim::issueTogether(Instruction &first,
                                  const Instruction &second) {
  // Every opcode that can be dual-issued is a lane row.
  static_cast<Valu &>(first).operations.append(
      static_cast<const Valu &>(second).operations);
}
