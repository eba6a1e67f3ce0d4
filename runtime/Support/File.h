//===- File.h - Files that are private and never half written ---*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_SUPPORT_FILE_H
#define SPARSELT_RUNTIME_SUPPORT_FILE_H

#include <optional>
#include <string>
#include <string_view>

namespace sparselt {

/// Who may read what is created. Only this user may write it.
enum class Readers { ThisUser, Everyone };

/// Creates the missing folders of `path`, if it can.
void createFolders(const std::string &path,
                   Readers readers = Readers::ThisUser);

/// Replaces the file. On failure the old one stays, and errno says why.
bool writeFileAtomically(const std::string &path, std::string_view content,
                         Readers readers = Readers::ThisUser);

/// Whether writeFileAtomically gives this name to a file that it is writing.
bool isTemporaryFile(std::string_view name);

/// Reads a regular file, provided that only this user or root can write it.
std::optional<std::string> readTrustedFile(const std::string &path,
                                           size_t maxBytes);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_SUPPORT_FILE_H
