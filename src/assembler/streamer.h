#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "isa/instruction.h"
#include "object/object.h"
#include "support/diagnostics.h"
#include "support/id.h"
#include "support/location.h"
#include "target/target.h"

namespace osmia::assembler {

// A place in the current function. Labels end with their function.
using Label = Id<struct LabelTag>;

// Appends code and data to an object. Both compiled functions and assembly text come through
// here, so they share sections and symbols.
class Streamer {
 public:
  Streamer(object::Object& object, const target::Target& target, Diagnostics& diagnostics);
  ~Streamer();

  // Functions. A jump may go any distance: far ones are rerouted when the function ends.

  void begin_function(object::SymbolId function, object::SectionId section, Location location);
  void end_function();

  Label new_label();
  void bind(Label label);

  // The source of the instructions that follow. "Nowhere" keeps the previous location.
  void set_location(Location location);

  void emit(const isa::Instruction& instruction);
  // `instruction` holds the local value. For a local type id, any ld_imm64 will do.
  void emit(const isa::Instruction& instruction, const types::CoreRelocation& relocation);
  // Takes isa::jump(), isa::jump_if(...) or isa::may_goto().
  void emit_jump(const isa::Instruction& instruction, Label target);
  // A jump from assembly text. Only its target may be changed to bring it within reach.
  void emit_jump(const isa::Instruction& instruction, object::SymbolId target, Location location);
  void emit_call(object::SymbolId callee);
  // An ld_imm64. Loaders honour `offset` only if it lies inside the symbol, and
  // `can_add_offset(symbol)`.
  void emit_address(isa::Reg dst, object::SymbolId symbol, int64_t offset = 0);
  bool can_add_offset(object::SymbolId symbol) const;

  // Sections, symbols and data. Exhausted limits are blamed on the latest location.

  object::Object& object() const;
  // Finds or makes one. A section that exists gains the flags that are asked for.
  object::SectionId section(std::string_view name, object::SectionAttributes attributes);
  // The attributes that a name such as ".bss.x" implies.
  static object::SectionAttributes usual_attributes(std::string_view section_name);
  object::SymbolId symbol(std::string_view name);
  object::SymbolId temporary_symbol();

  void switch_to(object::SectionId section);
  // ".text" unless another was chosen.
  object::SectionId current_section();
  object::SectionId chosen_section() const;
  // Places a symbol at the end of the current section, or beside another.
  void define(object::SymbolId symbol);
  void define_at(object::SymbolId symbol, object::SymbolId base, int64_t distance);

  void align(uint64_t alignment, char fill = 0);
  void emit_bytes(std::string_view bytes, uint64_t copies = 1);
  void emit_zeros(uint64_t count) { emit_bytes(std::string(1, '\0'), count); }

  // Assembly text.

  // Inline or file-scope asm, with its operands substituted. Errors point at `location`.
  void assemble(std::string_view text, Location location);
  // A `.s` file whose first byte is at `start`.
  void assemble_file(std::string_view text, Location start);
  // How asm text names a label, or a symbol.
  std::string text_of(Label label);
  std::string text_of(object::SymbolId symbol) const;

  // Resolves what is still open. Call it once, last.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace osmia::assembler
