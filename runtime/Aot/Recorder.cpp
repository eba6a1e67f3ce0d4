//===- Recorder.cpp - Listing the problems of a real run ------------------===//

#include "Aot/Recorder.h"

#include "Support/Environment.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>
#include <unordered_set>

using namespace sparselt;

namespace {
class Recorder {
public:
  explicit Recorder(std::string name) : path(std::move(name)) {
    descriptor =
        open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
      refuse();
    if (!S_ISREG(status.st_mode))
      return;
    std::ifstream earlier(path);
    for (std::string line; std::getline(earlier, line);) {
      isLineOpen = earlier.eof();
      lines.insert(line.substr(0, line.find('\r')));
    }
  }

  void add(const std::string &line) {
    std::lock_guard lock(mutex);
    if (lines.contains(line))
      return;
    // One write for each line, so that processes can share the list.
    std::string text = (isLineOpen ? "\n" : "") + line + '\n';
    errno = ENOSPC;
    if (write(descriptor, text.data(), text.size()) != ssize_t(text.size()))
      refuse();
    isLineOpen = false;
    lines.insert(line);
  }

private:
  [[noreturn]] void refuse() const {
    fail(SPARSELT_INVALID_ARGUMENT, "cannot write SPARSELT_RECORD, '%s': %s",
         path.c_str(), std::strerror(errno));
  }

  std::string path;
  int descriptor;
  /// Whether the list, as an editor has left it, lacks its last line's end.
  bool isLineOpen = false;
  std::mutex mutex;
  std::unordered_set<std::string> lines;
};
} // namespace

static const std::string &getList() {
  // Never destroyed: clients call the library from their own exit handlers.
  static auto &path = []() -> const std::string & {
    const char *value = getEnvironment("SPARSELT_RECORD");
    return *new std::string(value ? value : "");
  }();
  return path;
}

bool sparselt::isRecording() { return !getList().empty(); }

void sparselt::recordLine(const std::string &line) {
  static auto &recorder = *new Recorder(getList());
  recorder.add(line);
}
