//===- Decoder.cpp - Hands out a statement's operands ---------------------===//

#include "Decode/Decoder.h"

using namespace sparselt::sim;

static U64 encodeFloat(double value, ValueType type) {
  if (type.bits == 64)
    return toBits(value);
  if (type.is(ValueType::Float, 16))
    return toBits(F16(value));
  if (type.kind == ValueType::BFloat)
    return toBits(F32(value)) >> 16;
  return toBits(F32(value));
}

/// A literal has 32 bits even if the operand has 64.
static U64 encodeInteger(I64 value, ValueType type) {
  bool isInline = value >= -16 && value <= 64;
  if (isInline || type.bits != 64)
    return value;
  if (type.kind == ValueType::Float)
    return value >> 32 ? value : value << 32;
  return type.kind == ValueType::Signed ? U64(I32(value)) : U32(value);
}

Token Decoder::peek() const {
  return operandsLeft() ? statement.operands[nextOperand] : Token();
}

Operand Decoder::take(ValueType type) {
  if (!operandsLeft()) {
    reject(fault::unknownModifier, "an operand is not understood");
    return {};
  }
  const Token &token = statement.operands[nextOperand++];
  auto registers = [&](unsigned base, unsigned declared, StringRef file) {
    if (token.index + token.count > declared)
      reject(fault::undeclaredRegister,
             "the descriptor declares only " + Twine(declared) + " " + file);
    return Operand{{U16(base + token.index), U16(token.count)}};
  };
  switch (token.kind) {
  case Token::Nothing:
    return {};
  case Token::Integer:
    return {{}, encodeInteger(token.integer, type)};
  case Token::Float:
    return {{}, encodeFloat(token.real, type)};
  case Token::Sgpr:
    return registers(
        0, token.index < reg::vcc ? kernel.allocatedSgprs : reg::firstVector,
        "SGPRs");
  case Token::Vgpr:
    return registers(reg::firstVector, kernel.allocatedVgprs, "VGPRs");
  case Token::Agpr:
    return registers(reg::firstVector + kernel.allocatedVgprs,
                     kernel.allocatedAgprs, "AGPRs");
  }
  return {};
}

Operand Decoder::read(ValueType type) { return alsoRead(take(type)); }

Operand Decoder::write() { return alsoWrite(take({})); }

Operand Decoder::expectScalar(Operand operand) {
  if (operand.isVector())
    reject(fault::unknownModifier, "expected a scalar operand");
  return operand;
}

Operand Decoder::readScalar(ValueType type) { return expectScalar(read(type)); }

Operand Decoder::writeScalar() { return expectScalar(write()); }

Operand Decoder::expectVector(Operand operand, unsigned count) {
  if (!operand.isVector() || operand.count != count)
    reject(fault::unknownModifier,
           "expected an operand of " + Twine(count) + " vector registers");
  else if (target.isCdna() && count > 1 && operand.first % 2 != 0)
    reject(fault::misaligned, "a register tuple must start on an even number");
  return operand;
}

Operand Decoder::readVector(unsigned count) {
  return expectVector(read(), count);
}

Operand Decoder::writeVector(unsigned count) {
  return expectVector(write(), count);
}

Operand Decoder::alsoRead(Operand operand) {
  if (operand.isRegister())
    reads.push_back(operand);
  return operand;
}

Operand Decoder::alsoWrite(Operand operand) {
  if (operand.isRegister())
    writes.push_back(operand);
  return operand;
}

std::optional<StringRef> Decoder::text(StringRef name) {
  for (Modifier &modifier : statement.modifiers)
    if (modifier.name == name) {
      StringRef value = modifier.value;
      statement.modifiers.erase(&modifier);
      return value;
    }
  return std::nullopt;
}

std::optional<I64> Decoder::integer(StringRef name) {
  std::optional<StringRef> value = text(name);
  if (!value)
    return std::nullopt;
  I64 result = 0;
  if (value->getAsInteger(0, result))
    reject(fault::unknownModifier, "'" + name + "' is not a number");
  return result;
}

llvm::SmallVector<unsigned, 8> Decoder::list(StringRef name) {
  llvm::SmallVector<unsigned, 8> values;
  for (char c : text(name).value_or(""))
    if (c >= '0' && c <= '9')
      values.push_back(c - '0');
  return values;
}

void Decoder::ignoreRest() {
  nextOperand = statement.operands.size();
  statement.modifiers.clear();
}

void Decoder::reject(FaultKind kind, const Twine &message) {
  if (!fault)
    fault = Fault{kind, message.str()};
}

std::optional<Fault> Decoder::finish(Instruction &instruction) {
  if (!statement.modifiers.empty())
    reject(fault::unknownModifier,
           "'" + statement.modifiers.front().name + "' is not modelled here");
  if (operandsLeft())
    reject(fault::unknownModifier, "an operand is not understood");
  instruction.reads.append(reads);
  instruction.writes.append(writes);
  return fault;
}
