#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "assembler/expression.h"
#include "assembler/streamer.h"

namespace osmia::assembler {

// What an operand fills. Those of instructions are relative to the instruction.
enum class Field : uint8_t { data8, data16, data32, data64, offset, imm32, imm64, callee, size };

// Whether a number can be stored in the field, read as signed or as unsigned.
bool fits(Field field, int64_t number);

// The values in assembly text: labels, assignments, and operands that are only known at the end.
class Operands final : public Expression::Scope {
 public:
  Operands(Streamer& streamer, Diagnostics& diagnostics)
      : streamer_(streamer), diagnostics_(diagnostics) {}

  // The place of the statement that is being assembled.
  void set_location(Location location) { location_ = location; }
  Location location() const { return location_; }

  Expression parse(Statement& statement) { return Expression::parse(statement, *this); }
  // An expression whose value must be known by now.
  int64_t parse_constant(Statement& statement);

  void define_numbered(uint64_t number);
  void assign(const Token& at, object::SymbolId symbol, Expression value);
  // A symbol that will have this value.
  object::SymbolId symbol_for(const Token& at, Expression value);
  // Fills in, at the end, a field of what is emitted next, or the size of the symbol `owner`.
  void defer(Field field, Expression value, object::SymbolId owner = {});
  void finish();

  object::SymbolId named(std::string_view name) override { return streamer_.symbol(name); }
  object::SymbolId here() override;
  object::SymbolId numbered(const Token& reference, uint64_t number, bool is_forward) override;
  const object::Object& object() const override { return streamer_.object(); }

 private:
  struct NumberedLabel {
    object::SymbolId previous;
    object::SymbolId next;
    Location first_use_of_next;
  };
  struct Deferred {
    object::SymbolId symbol;  // the one that is assigned or sized, or the field's place
    Expression value;
    Location location;
    Field field = Field::size;
  };

  bool try_assign(object::SymbolId symbol, const Expression& value);
  void finish_assignments();
  void bind_section_names();
  void fill(const Deferred& deferred);
  void relocate(const Deferred& deferred, Value value);

  Streamer& streamer_;
  Diagnostics& diagnostics_;
  Location location_;
  std::map<uint64_t, NumberedLabel> numbered_;
  std::vector<Deferred> assignments_;
  std::vector<Deferred> fields_;
};

}  // namespace osmia::assembler
