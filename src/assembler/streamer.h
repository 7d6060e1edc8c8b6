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

namespace osmia::types {
struct CoreRelocation;
}

namespace osmia::object {
struct Object;
}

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
  void emit_call(object::SymbolId callee);
  // An ld_imm64. Loaders honour `offset` only if `can_add_offset(symbol)`.
  void emit_address(isa::Reg dst, object::SymbolId symbol, int64_t offset = 0);
  bool can_add_offset(object::SymbolId symbol) const;

  // Assembly text.

  // Inline or file-scope asm, with its operands substituted. Errors point at `location`.
  void assemble(std::string_view text, Location location);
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
