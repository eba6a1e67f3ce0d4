//===- Fields.h - A schedule's numbers as one word --------------*- C++ -*-===//

#ifndef SPARSELT_LIB_MODEL_FIELDS_H
#define SPARSELT_LIB_MODEL_FIELDS_H

#include <charconv>
#include <string>

namespace sparselt {

/// A number of `T`, with the text that stands before it.
template <typename T>
using Field = std::pair<std::string_view, int T::*>;

std::string printFields(const auto &object, const auto &fields) {
  std::string text;
  for (auto [prefix, field] : fields)
    text.append(prefix).append(std::to_string(object.*field));
  return text;
}

/// Returns whether `text` is exactly these fields.
bool parseFields(std::string_view text, auto &object, const auto &fields) {
  for (auto [prefix, field] : fields) {
    if (!text.starts_with(prefix))
      return false;
    auto [end, error] = std::from_chars(
        text.data() + prefix.size(), text.data() + text.size(), object.*field);
    if (error != std::errc())
      return false;
    text.remove_prefix(end - text.data());
  }
  return text.empty();
}

} // namespace sparselt

#endif // SPARSELT_LIB_MODEL_FIELDS_H
