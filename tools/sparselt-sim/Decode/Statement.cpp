//===- Statement.cpp - One line of assembly, split up ---------------------===//

#include "Decode/Statement.h"
#include "Decode/Instruction.h"

using namespace sparselt::sim;

/// Removes the next word from `text`. Separators inside brackets do not count.
static StringRef takeWord(StringRef &text) {
  text = text.ltrim(" ,");
  size_t end = 0;
  for (int depth = 0; end < text.size(); ++end) {
    char c = text[end];
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    if (depth == 0 && (c == ' ' || c == ','))
      break;
  }
  StringRef word = text.take_front(end);
  text = text.drop_front(end);
  return word;
}

static bool unwrap(StringRef &word, StringRef open, StringRef close) {
  return word.consume_front(open) && word.consume_back(close);
}

static bool parseRegister(StringRef word, Token &token) {
  static constexpr struct {
    llvm::StringLiteral name;
    unsigned index, count;
  } named[] = {{"vcc", reg::vcc, 2},        {"vcc_lo", reg::vcc, 1},
               {"vcc_hi", reg::vcc + 1, 1}, {"exec", reg::exec, 2},
               {"exec_lo", reg::exec, 1},   {"exec_hi", reg::exec + 1, 1},
               {"m0", reg::m0, 1}};
  for (const auto &entry : named)
    if (word == entry.name) {
      token.kind = Token::Sgpr;
      token.index = entry.index;
      token.count = entry.count;
      return true;
    }

  unsigned base = 0;
  if (word.consume_front("ttmp")) {
    token.kind = Token::Sgpr;
    base = reg::ttmp;
  } else if (word.consume_front("s")) {
    token.kind = Token::Sgpr;
  } else if (word.consume_front("v")) {
    token.kind = Token::Vgpr;
  } else if (word.consume_front("a")) {
    token.kind = Token::Agpr;
  } else {
    return false;
  }
  token.highHalf = word.consume_back(".h");
  word.consume_back(".l");
  StringRef firstText = word, lastText = word;
  if (unwrap(word, "[", "]"))
    std::tie(firstText, lastText) = word.split(':');
  unsigned first, last;
  if (firstText.getAsInteger(10, first) || lastText.getAsInteger(10, last))
    return false;
  token.index = base + first;
  token.count = last - first + 1;
  return true;
}

static bool parseNumber(StringRef word, Token &token) {
  token.kind = Token::Integer;
  if (!word.getAsInteger(0, token.integer))
    return true;
  token.kind = Token::Float;
  if (!word.contains('.') || word.getAsDouble(token.real))
    return false;
  // 1 / (2 pi) is the one inline constant that is not printed exactly.
  if (word.starts_with("0.159"))
    token.real = std::bit_cast<double>(0x3FC45F306DC9C882);
  return true;
}

static std::optional<Token> parseOperand(StringRef word) {
  Token token;
  if (word == "null" || word == "off" || parseNumber(word, token))
    return token;
  token.negated = word.consume_front("-") || unwrap(word, "neg(", ")");
  token.absolute = unwrap(word, "|", "|");
  token.signExtended = unwrap(word, "sext(", ")");
  // This marks a literal whose value would also fit inline.
  unwrap(word, "lit(", ")");
  if (parseNumber(word, token) || parseRegister(word, token))
    return token;
  return std::nullopt;
}

static Modifier parseModifier(StringRef word) {
  size_t end = word.find_first_of(":(");
  StringRef value = word.substr(end);
  if (!value.consume_front(":"))
    unwrap(value, "(", ")");
  return {word.take_front(end), value};
}

Statement::Statement(StringRef text) : mnemonic(takeWord(text)) {
  for (StringRef suffix : {"_dpp", "_sdwa", "_e32", "_e64"})
    mnemonic.consume_back(suffix);
  for (StringRef word = takeWord(text); !word.empty(); word = takeWord(text)) {
    if (std::optional<Token> token = parseOperand(word))
      operands.push_back(*token);
    else
      modifiers.push_back(parseModifier(word));
  }
}
