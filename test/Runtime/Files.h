//===- Files.h - Temporary folders for tests --------------------*- C++ -*-===//

#ifndef SPARSELT_TEST_RUNTIME_FILES_H
#define SPARSELT_TEST_RUNTIME_FILES_H

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

namespace sparselt::test {

namespace fs = std::filesystem;

class TemporaryFolder {
public:
  TemporaryFolder() : path(fs::temp_directory_path() / "sparselt-XXXXXX") {
    if (!mkdtemp(path.data()))
      throw std::runtime_error("cannot create " + path);
  }
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  std::string operator/(const std::string &name) const {
    return path + '/' + name;
  }

  std::string path;
};

/// The paths in `folder` that end with `suffix`, sorted.
inline std::vector<std::string> listFiles(const std::string &folder,
                                          std::string_view suffix = "") {
  std::vector<std::string> paths;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder))
    if (entry.path().string().ends_with(suffix))
      paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

inline std::string readFile(const std::string &path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

inline void writeFile(const std::string &path, const std::string &content) {
  std::ofstream(path) << content;
}

} // namespace sparselt::test

#endif // SPARSELT_TEST_RUNTIME_FILES_H
