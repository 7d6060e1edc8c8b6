#pragma once

#include <cstdint>

namespace osmia::lex {

enum class Standard : uint8_t { c89, c99, c11, c17, c23 };

// The dialect of C that the options chose.
struct Language {
  Standard standard = Standard::c17;
  bool gnu = true;                 // -std=gnu*
  bool ms_extensions = false;      // -fms-extensions
  bool anonymous_structs = false;  // `struct tag;` is a member: -fms-anonymous-structs or the above
  bool unsigned_char = false;      // -funsigned-char
  bool short_enums = false;        // -fshort-enums
  bool short_wchar = false;        // -fshort-wchar
  bool gnu89_inline = false;       // -fgnu89-inline, or C89
  bool freestanding = false;       // -ffreestanding
  bool builtins = true;            // off with -fno-builtin or -ffreestanding
  bool trigraphs = false;
  bool assembly = false;  // preprocessing a .S file
};

}  // namespace osmia::lex
