#pragma once

#include <span>
#include <vector>

#include "lower/field_sites.h"
#include "lower/lower.h"
#include "lower/memory.h"
#include "lower/symbols.h"
#include "syntax/ast.h"

namespace osmia::lower {

using syntax::Expr;

// Translates the body of one function. Walks recurse: the parser bounds the depth of the tree.
class BodyLowering {
 public:
  BodyLowering(const syntax::Function& source, ir::Function& function, Symbols& symbols,
               ir::RelocationTable& relocations, const Environment& environment);

  void run();

 private:
  // Where new slots and calls belong.
  struct Lifetime {
    ir::ScopeId scope{0};
    bool is_full_expression = false;  // the scope ends with the current full expression
  };

  // Which accesses are relocated.
  enum class Relocating : uint8_t {
    marked,      // those to records that have the attribute
    everything,  // in __builtin_preserve_access_index
    question,    // in __builtin_preserve_field_info, where no access is made
  };

  struct AssemblyOperands;

  // body.cpp
  void receive_parameters();
  void open_scope(const syntax::Block& block);
  void add_locals(const syntax::Block& block);
  [[nodiscard]] Override<Lifetime> nested_lifetime() { return {lifetime_, {lifetime_.scope}}; }
  Place add_slot(const Type* type, uint32_t alignment, Name name);
  Place add_temporary(const Type* type);
  void mark(FieldSites::Site site);
  void run_cleanup(const syntax::Variable& variable);
  void return_from_function(const syntax::Return* statement);

  // initializers.cpp
  void initialize(const Place& object, const syntax::Initializer& initializer);
  Place part_to_initialize(const Place& object, const syntax::InitializerElement& element,
                           bool relocates);
  void clear_other_members(const Place& object, const syntax::Initializer& initializer);

  // statements.cpp
  void lower(const syntax::Stmt& statement);
  void lower_statements(const syntax::Block& block);
  void close_scope(const syntax::Block& block);
  void lower_declaration(const syntax::Variable& variable);
  void lower_if(const syntax::If& statement);
  void lower_loop(const syntax::Loop& loop);
  BlockId block_of(const syntax::Label& label);
  void place_label(const syntax::Label& label);
  bool can_be_entered(const syntax::Label& label) const;
  bool can_be_entered(const syntax::Stmt* statement) const;

  // switches.cpp
  void lower_switch(const syntax::Switch& statement);
  void share_adjacent_labels(const syntax::Stmt& body);

  // expressions.cpp
  Scalar value_of(const Expr& expr);
  void discard(const Expr& expr);
  // Evaluates an expression of any type. A record goes to `result`, which nothing else can see yet.
  Scalar evaluate(const Expr& expr, const Place* result);
  Scalar translate(const Expr& expr, const Place* result);
  Scalar lower_cast(const syntax::Cast& cast);
  Scalar lower_unary(const syntax::Unary& unary);
  Scalar lower_binary(const syntax::Binary& binary);
  Scalar lower_logical(const syntax::Logical& logical);
  Scalar lower_conditional(const syntax::Conditional& conditional, const Place* result);
  Scalar lower_statement_expression(const syntax::StatementExpr& expr, const Place* result);
  Scalar lower_assignment(const syntax::Assign& assignment);
  Scalar lower_compound_assignment(const syntax::CompoundAssign& assignment);
  Scalar lower_unsupported(std::string_view message, const Type* type);
  Test test_of(const Expr& condition);
  void branch_on(const Expr& condition, BlockId if_true, BlockId if_false);

  // places.cpp. A place `is_needed_as_root` if a relocated access to an anonymous record follows,
  // which can only be part of a chain that starts further out.
  Place place_of(const Expr& expr, bool is_needed_as_root = false);
  Place place_of(const syntax::Variable& variable, Location at);
  Place member_place(const syntax::MemberAccess& access, bool is_needed_as_root);
  Place member_of(Place base, const types::Member& member, bool is_wanted);
  Place subscript_place(const syntax::Subscript& subscript, bool is_needed_as_root);
  Place indexed(Place first, const Expr& index, uint64_t length);
  Place pointee_of(const Expr& pointer, bool is_needed_as_root = false);
  Place record_value(const Expr& expr);
  Value address_of(const Expr& expr);
  bool is_relocated(const types::RecordType& record) const;

  // calls.cpp
  Scalar lower_call(const syntax::Call& call, const Place* result);
  Value callee_of(const syntax::Call& call);
  void pass(const Expr& argument, std::vector<ir::Argument>& arguments);
  void split(const Type* type, Scalar wide, const Place* record, std::vector<ir::Argument>& shares);
  Scalar assemble(const Type* type, std::span<const Value> shares, const Place* record);
  Value emit_call(Value callee, ir::Call call, ir::Type result, bool no_merge = false);

  // builtins.cpp
  Scalar lower_builtin(const syntax::BuiltinCall& call, const Place* result);
  Scalar lower_checked_arithmetic(const syntax::BuiltinCall& call, BinaryOp op);
  Scalar lower_memory_builtin(const syntax::BuiltinCall& call);
  Scalar call_library(const syntax::BuiltinCall& call, ir::LibraryFunction library,
                      std::string_view name);
  void trap();
  Scalar lower_field_info(const syntax::BuiltinCall& call);
  Scalar lower_relocated(ir::RelocationId relocation, const Type* type);
  void require_btf();

  // atomics.cpp
  Scalar read(const Place& place);
  Scalar write(const Place& place, Scalar value);
  Scalar lower_atomic(const syntax::Atomic& atomic);
  Scalar load_atomically(const Place& place, syntax::MemoryOrder order);
  void store_atomically(const Place& place, Scalar value, syntax::MemoryOrder order);
  Scalar update_atomically(const Place& place, BinaryOp op, Value operand,
                           syntax::MemoryOrder order, bool yields_new_value);
  Scalar compare_and_swap(const syntax::Atomic& atomic, const Place& place);
  Scalar emit_atomic(Op op, const Place& place, syntax::MemoryOrder order, Value b, Value c = {});
  Scalar assign_atomically(const syntax::CompoundAssign& assignment, const Place& target,
                           Scalar operand);
  void fence(bool orders_cpu);

  // assembly.cpp
  void lower_assembly(const syntax::Asm& statement);
  void add_output(const syntax::AsmOperand& output, bool is_opaque_copy,
                  AssemblyOperands& operands);
  void add_input(const syntax::AsmOperand& input, bool is_opaque_copy, AssemblyOperands& operands);
  Value register_input(const Type* type, Scalar value, const Place* record, bool extends);
  void store_outputs(const AssemblyOperands& operands);
  Value emit_assembly(const ir::AssemblyTemplate& source, ir::Assembly assembly,
                      std::vector<ir::Edge> successors = {});

  const syntax::Function& source_;
  ir::Function& function_;
  Symbols& symbols_;
  ir::RelocationTable& relocations_;
  const Environment& environment_;
  Builder builder_;
  Chains chains_;
  Memory memory_;
  std::vector<Place> locals_;
  std::vector<BlockId> labels_;
  Value result_address_;
  Lifetime lifetime_;
  Relocating relocating_ = Relocating::marked;
  FieldSites* field_sites_ = environment_.options.field_sites;
  bool is_in_loop_ = false;
};

}  // namespace osmia::lower
