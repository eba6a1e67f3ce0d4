//===- Parser.cpp - From a formula's text to its nodes --------------------===//

#include "Formula/Formula.h"
#include "IR/Text.h"
#include "Support/Error.h"

#include <algorithm>
#include <charconv>
#include <utility>

using namespace sparselt;

namespace {

constexpr int kMaxDepth = 100;
constexpr std::string_view kBlanks = " \t\r";

/// From the loosest to the tightest. A longer one comes before its prefix.
constexpr std::array<std::string_view, 6> kOperators[] = {
    {"<=", ">=", "==", "!=", "<", ">"}, {"+", "-"}, {"*", "/"}};

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) {
  return c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

class Parser {
public:
  explicit Parser(std::string_view text) : text(text), rest(text) {}

  EpilogueFormula parse() &&;

private:
  void parseStatement();
  int parseExpression(size_t level = 0);
  int parseFactor();
  int parseNumber();
  int parseCall(std::string_view name);
  int read(std::string_view name);
  void declare(std::string_view name, Variable::Kind kind, int node);

  int add(Node node) {
    formula.nodes.push_back(std::move(node));
    return formula.nodes.size() - 1;
  }

  /// Zero at the end.
  char peek() {
    rest.remove_prefix(std::min(rest.find_first_not_of(kBlanks), rest.size()));
    return rest.empty() ? '\0' : rest.front();
  }
  bool take(std::string_view token) {
    if (!peek() || !rest.starts_with(token))
      return false;
    rest.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token))
      refuse("expected '", token, "'");
  }
  /// Empty if none follows.
  std::string_view takeName() {
    size_t length = 0;
    if (isLetter(peek()))
      while (length < rest.size() &&
             (isLetter(rest[length]) || isDigit(rest[length])))
        ++length;
    return std::exchange(rest, rest.substr(length)).substr(0, length);
  }
  bool takeSeparators() {
    bool any = false;
    while (take(";") || take("\n"))
      any = true;
    return any;
  }

  template <typename... Pieces>
  [[noreturn]] void refuse(const Pieces &...pieces) const {
    fail(SPARSELT_INVALID_ARGUMENT, "at character %zu of the epilogue: %s",
         text.size() - rest.size() + 1, concat(pieces...).c_str());
  }

  std::string_view text, rest;
  int depth = 0;
  EpilogueFormula formula;
};

} // namespace

EpilogueFormula Parser::parse() && {
  for (takeSeparators(); peek();) {
    parseStatement();
    if (!takeSeparators() && peek())
      refuse("expected an operator, or the end of the statement");
  }
  int result = formula.find(kResultName);
  if (result < 0 || formula.variables[result].kind != Variable::Assigned)
    refuse("expected an expression for '", kResultName, "'");

  for (char c : text)
    if (!kBlanks.contains(c))
      formula.compactText += c == '\n' ? ';' : c;
  return std::move(formula);
}

void Parser::parseStatement() {
  std::string_view start = rest, name = takeName();
  if (name.empty() || take("==") || !take("=")) {
    rest = start;
    name = kResultName;
  }
  start = rest;
  if (takeName() == "amax" && take("(")) {
    declare(name, Variable::Maximum, parseExpression());
    return expect(")");
  }
  rest = start;
  declare(name, Variable::Assigned, parseExpression());
}

int Parser::parseExpression(size_t level) {
  if (level == std::size(kOperators))
    return parseFactor();
  for (int lhs = parseExpression(level + 1);;) {
    const auto *op =
        std::ranges::find_if(kOperators[level], [&](std::string_view token) {
          return !token.empty() && take(token);
        });
    if (op == kOperators[level].end())
      return lhs;
    lhs = add({findBuiltin(*op), {lhs, parseExpression(level + 1)}});
  }
}

int Parser::parseFactor() {
  if (++depth > kMaxDepth)
    refuse("expressions can be nested at most ", kMaxDepth, " deep");
  int node;
  if (take("-")) {
    node = add({findBuiltin("0-"), {parseFactor()}});
  } else if (take("(")) {
    node = parseExpression();
    expect(")");
  } else if (isDigit(peek()) || peek() == '.') {
    node = parseNumber();
  } else if (std::string_view name = takeName(); !name.empty()) {
    node = take("(") ? parseCall(name) : read(name);
  } else {
    refuse("expected a number, a name or '('");
  }
  --depth;
  return node;
}

int Parser::parseNumber() {
  float number;
  auto [end, error] =
      std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc())
    refuse("expected a number within the range of f32");
  rest.remove_prefix(end - rest.data());
  return add({.number = number});
}

int Parser::parseCall(std::string_view name) {
  Node call{findBuiltin(name)};
  if (name == "amax")
    refuse("amax must be all that a statement assigns");
  if (!call.function)
    refuse("there is no function '", name, "'");
  do
    call.arguments.push_back(parseExpression());
  while (take(","));
  if (call.arguments.size() != call.function->arity)
    refuse(name, " takes ", call.function->arity,
           call.function->arity == 1 ? " argument" : " arguments");
  expect(")");
  return add(std::move(call));
}

int Parser::read(std::string_view name) {
  if (formula.find(name) < 0)
    declare(name, Variable::Input, add({}));
  const Variable &variable = formula.variables[formula.find(name)];
  if (variable.kind == Variable::Maximum)
    refuse("'", name,
           "' is an amax, which is not known before the kernel ends");
  return variable.node;
}

void Parser::declare(std::string_view name, Variable::Kind kind, int node) {
  if (!formula.numbers.emplace(name, formula.variables.size()).second)
    refuse("'", name, "' is assigned after it was read or assigned");
  formula.variables.push_back({std::string(name), kind, node});
}

EpilogueFormula sparselt::parseFormula(std::string_view text) {
  return Parser(text).parse();
}
