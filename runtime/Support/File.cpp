//===- File.cpp - Files that are private and never half written -----------===//

#include "Support/File.h"

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>

using namespace sparselt;

static constexpr std::string_view kTemporaryMark = ".partial-";

using File = std::unique_ptr<FILE, int (*)(FILE *)>;

static File adopt(int descriptor, const char *mode) {
  FILE *file = descriptor < 0 ? nullptr : fdopen(descriptor, mode);
  if (!file && descriptor >= 0)
    close(descriptor);
  return {file, std::fclose};
}

void sparselt::createFolders(const std::string &path, Readers readers) {
  size_t end = 0;
  do {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(),
          readers == Readers::Everyone ? 0755 : 0700);
  } while (end != std::string::npos);
}

bool sparselt::writeFileAtomically(const std::string &path,
                                   std::string_view content, Readers readers) {
  std::string temporary = path + std::string(kTemporaryMark) + "XXXXXX";
  File file = adopt(mkostemp(temporary.data(), O_CLOEXEC), "w");
  if (!file)
    return false;
  if (readers == Readers::Everyone)
    fchmod(fileno(file.get()), 0644);
  if (std::fwrite(content.data(), 1, content.size(), file.get()) ==
          content.size() &&
      std::fclose(file.release()) == 0 &&
      std::rename(temporary.c_str(), path.c_str()) == 0)
    return true;
  unlink(temporary.c_str());
  return false;
}

bool sparselt::isTemporaryFile(std::string_view name) {
  return name.contains(kTemporaryMark);
}

std::optional<std::string> sparselt::readTrustedFile(const std::string &path,
                                                     size_t maxBytes) {
  // Without O_NONBLOCK, a pipe of this name would block for ever.
  File file = adopt(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), "r");
  struct stat status;
  if (!file || fstat(fileno(file.get()), &status) != 0 ||
      !S_ISREG(status.st_mode) || size_t(status.st_size) > maxBytes)
    return std::nullopt;
  if ((status.st_uid != geteuid() && status.st_uid != 0) ||
      (status.st_mode & (S_IWGRP | S_IWOTH)))
    return std::nullopt;

  std::string content(status.st_size, '\0');
  if (std::fread(content.data(), 1, content.size(), file.get()) !=
      content.size())
    return std::nullopt;
  return content;
}
