#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "preprocess/context.h"

namespace osmia::preprocess {

// A macro whose value is computed.
enum class Builtin : uint8_t {
  none,
  poisoned,
  file,
  file_name,
  base_file,
  line,
  counter,
  include_level,
  date,
  time,
  timestamp,
  pragma,
  has_include,
  has_include_next,
  has_embed,
  has_builtin,
  has_attribute,
  has_c_attribute,
  has_feature,
  has_extension,
  has_warning,
  is_identifier,
  is_target_arch,
  always_false,  // asks about something that osmia has none of, such as modules
};

struct Macro {
  // The `index` of the parameter token that stands for __VA_OPT__.
  static constexpr uint16_t optional_index = UINT16_MAX;

  Name name;
  // Parameters are tokens of their own kind, marked `never_expand` beside # and ##.
  std::span<const Token> body;
  std::span<const Name> parameters;
  const Sources::MacroBody* spellings = nullptr;  // made at the first expansion
  Location location;
  Builtin builtin = Builtin::none;
  bool is_function = false;
  bool is_variadic = false;
  bool needs_substitution = false;  // has parameters or ## in its body
  bool is_expanding = false;
};

// The macros in force. A name's `macro` binding is an index into this table. Most macros are never
// used, so until then it may only stand for the text of a definition.
class MacroTable {
 public:
  explicit MacroTable(const Context& context) : context_(context), macros_(1) {}

  // Null if the name is not a macro.
  Macro* find(Name name) {
    return name->macro < unread_bit ? macros_[name->macro] : read_deferred(name);
  }
  Macro& at(uint32_t binding) { return *macros_[binding]; }
  bool is_defined(Name name);

  // `head` is the name and the parameters of a new macro whose body cannot be wrong, since it has
  // no # and no variable arguments. `text` is the whole definition.
  void define_later(std::span<Token> head, std::string_view text);
  // `line` is what follows #define, and is not empty.
  void define(std::span<Token> line);
  void define_builtin(Name name, Builtin builtin);
  void undefine(const Token& name);
  // `text` is padded, and holds lines of the form "#define NAME ...".
  void predefine(std::string_view text);

  // The macros that are now defined and have a body to show.
  std::vector<const Macro*> all();
  // Appends the name and the body of each macro that stands for one other identifier.
  void append_renamings(Location at, std::vector<Token>& tokens);

 private:
  static constexpr uint32_t unread_bit = 1U << 31;

  struct Deferred {
    Name name;
    const char* text;  // from the name on
    uint32_t length;
    Location location;
  };

  void defer(Name name, std::string_view text, Location location);
  Macro* read_deferred(Name name);

  Macro* add(const Macro& macro);
  void check_redefinition(const Macro& earlier, const Macro& macro);

  const Context& context_;
  std::vector<Macro*> macros_;
  std::vector<Deferred> deferred_;
  std::size_t predefined_count_ = 0;
  std::vector<Token> line_;
};

// Reports why `token` cannot follow #define, #undef or #ifdef.
bool check_macro_name(const Token& token, Diagnostics& diagnostics);

// The index of the `)` that matches the `(` at `open`, or the size of `tokens`.
std::size_t find_closing_paren(std::span<const Token> tokens, std::size_t open);

}  // namespace osmia::preprocess
