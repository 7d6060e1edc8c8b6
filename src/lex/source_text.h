#pragma once

#include <span>
#include <string_view>

namespace osmia::lex {

// "UTF-16" or "UTF-32" if the file was saved so, and otherwise empty.
std::string_view wide_encoding(std::string_view bytes);

// Translation phase 1, in place: drops a byte order mark, ends every line with one '\n', and
// replaces trigraphs if asked. `bytes` is followed by zero padding, and so is the result.
std::string_view normalize(std::span<char> bytes, bool trigraphs);

}  // namespace osmia::lex
