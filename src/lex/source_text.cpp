#include "lex/source_text.h"

#include <algorithm>

namespace osmia::lex {

using namespace std::string_view_literals;

std::string_view wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return "UTF-16";
  // Without a mark, ASCII shows as a pattern of zero bytes.
  unsigned zeros = 0;
  for (const char byte : bytes.substr(0, 8)) zeros = zeros << 1 | (byte == 0 ? 1 : 0);
  if (zeros == 0b01010101 || zeros == 0b10101010) return "UTF-16";
  if (zeros == 0b01110111 || zeros == 0b11101110) return "UTF-32";
  return {};
}

std::string_view normalize(std::span<char> bytes, bool trigraphs) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  while (std::string_view(bytes.data(), bytes.size()).starts_with(byte_order_mark)) {
    bytes = bytes.subspan(byte_order_mark.size());
  }
  const std::string_view text(bytes.data(), bytes.size());
  const std::size_t first = std::min(text.find('\r'), trigraphs ? text.find("??") : text.size());
  if (first >= text.size()) return text;

  char* out = bytes.data() + first;
  for (const char* in = out; in != text.end(); ++in) {
    char byte = *in;
    if (byte == '\r') {
      // Converting a file twice leaves CR CR LF, which is still one line ending.
      in += in[1] == '\n' ? 1 : in[1] == '\r' && in[2] == '\n' ? 2 : 0;
      byte = '\n';
    } else if (trigraphs && byte == '?' && in[1] == '?') {
      if (const std::size_t index = "=/'()!<>-"sv.find(in[2]); index != std::string_view::npos) {
        byte = "#\\^[]|{}~"[index];
        in += 2;
      }
    }
    *out++ = byte;
  }
  std::fill(out, bytes.data() + bytes.size(), 0);
  return {bytes.data(), out};
}

}  // namespace osmia::lex
