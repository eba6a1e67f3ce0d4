//===- File.h - Files that are private and never half written ---*- C++ -*-===//

#ifndef SPARSELT_RUNTIME_SUPPORT_FILE_H
#define SPARSELT_RUNTIME_SUPPORT_FILE_H

#include <optional>
#include <string>
#include <string_view>

namespace sparselt {

/// Creates the missing folders of `path`, for this user alone, if it can.
void createPrivateFolders(const std::string &path);

/// Replaces the file by one that is private to this user. On failure the old
/// one stays.
bool writeFileAtomically(const std::string &path, std::string_view content);

/// Whether writeFileAtomically gives this name to a file that it is writing.
bool isTemporaryFile(std::string_view name);

/// Reads a regular file, provided that only this user or root can write it.
std::optional<std::string> readTrustedFile(const std::string &path,
                                           size_t maxBytes);

} // namespace sparselt

#endif // SPARSELT_RUNTIME_SUPPORT_FILE_H
