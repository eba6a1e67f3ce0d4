//===- Suite.cpp - Lists of problems in YAML ------------------------------===//

#include "Input/Suite.h"

#include "Support/Error.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace yaml = llvm::yaml;

namespace sparselt::bench {
namespace {

class Reader {
public:
  explicit Reader(llvm::MemoryBufferRef file)
      : path(file.getBufferIdentifier()), stream(file, sources) {
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &diagnostic, void *self) {
          auto &reader = *static_cast<Reader *>(self);
          if (reader.syntaxError.empty())
            reader.syntaxError = reader.locate(diagnostic.getLoc()) + ": " +
                                 diagnostic.getMessage().str();
        },
        this);
  }

  std::vector<Settings> read() {
    std::vector<Settings> all;
    for (yaml::Document &document : stream)
      llvm::append_range(all, expand(document.getRoot(), nullptr));
    checkSyntax();
    return all;
  }

private:
  std::string locate(llvm::SMLoc location) const {
    auto [line, column] = sources.getLineAndColumn(location);
    return llvm::formatv("{0}:{1}:{2}", path, line, column);
  }
  std::string locate(const yaml::Node *node) const {
    return locate(node->getSourceRange().Start);
  }

  void checkSyntax() const {
    if (!syntaxError.empty())
      fail(SPARSELT_INVALID_ARGUMENT, "%s", syntaxError.c_str());
  }

  [[noreturn]] void reject(const yaml::Node *node,
                           const llvm::Twine &message) const {
    fail(SPARSELT_INVALID_ARGUMENT, "%s: %s", locate(node).c_str(),
         message.str().c_str());
  }

  static std::string getText(const yaml::ScalarNode *scalar) {
    llvm::SmallString<32> storage;
    return scalar->getValue(storage).str();
  }

  /// `key` is the nearest one above `node`, if there is any.
  std::vector<Settings> expand(yaml::Node *node, const yaml::ScalarNode *key) {
    checkSyntax();
    if (auto *mapping = llvm::dyn_cast<yaml::MappingNode>(node))
      return expandMapping(*mapping);
    if (auto *sequence = llvm::dyn_cast<yaml::SequenceNode>(node))
      return expandSequence(*sequence, key);

    auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node);
    if (!key)
      reject(node, "expected a mapping of fields, or a list of them");
    if (!scalar)
      reject(key, "expected a value, a list or a mapping (and no alias)");
    const Field *field = findField(getText(key));
    if (!field)
      reject(key, "unknown field '" + getText(key) + "'");
    return {{{field, {getText(scalar), locate(scalar)}}}};
  }

  std::vector<Settings> expandMapping(yaml::MappingNode &mapping) {
    std::vector<Settings> product(1);
    for (yaml::KeyValueNode &entry : mapping) {
      auto *key = llvm::dyn_cast_or_null<yaml::ScalarNode>(entry.getKey());
      checkSyntax();
      if (!key)
        reject(&mapping, "expected every key to be a name");
      // Without that space, YAML reads on into the next line's key.
      if (llvm::StringRef(getText(key)).contains(':'))
        reject(key, "expected a plain space after the colon");
      product = cross(product, expand(entry.getValue(), key));
    }
    return product;
  }

  std::vector<Settings> expandSequence(yaml::SequenceNode &sequence,
                                       const yaml::ScalarNode *key) {
    // Schedules race within one problem, rather than make a problem each.
    bool isOneProblem = key && getText(key) == "schedules";
    std::vector<Settings> all(isOneProblem);
    for (yaml::Node &item : sequence) {
      if (isOneProblem)
        all = cross(all, expand(&item, key));
      else
        llvm::append_range(all, expand(&item, key));
    }
    checkSyntax();
    if (all.empty())
      reject(&sequence, "expected at least one item");
    return all;
  }

  llvm::StringRef path;
  llvm::SourceMgr sources;
  yaml::Stream stream;
  std::string syntaxError;
};

} // namespace

std::vector<Settings> readSuite(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    fail(SPARSELT_INVALID_ARGUMENT, "cannot read %s: %s", path.c_str(),
         file.getError().message().c_str());
  return Reader(**file).read();
}

} // namespace sparselt::bench
