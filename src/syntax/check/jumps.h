#pragma once

#include "syntax/check/context.h"

namespace osmia::syntax {

class SwitchBuilder;

// The labels of one function, and the jumps to them: which cleanups each runs, and whether it
// enters a scope that it may not.
class Jumps {
 public:
  // A scope that cannot be entered by a jump. They form a tree; null is the function's body.
  struct Fence {
    const Fence* outer;
    const Variable* variable;  // that has a cleanup; null for a statement expression
    Location location;
    unsigned depth;
  };
  struct Target {
    Label* label = nullptr;
    const Fence* fence = nullptr;
  };
  struct Mark {
    const Fence* fence;
    std::size_t local_labels;
  };

  Jumps(Context& context, Function& function) : context_(context), function_(function) {}

  Mark mark() const { return {fence_, shadowed_.size()}; }
  void leave(const Mark& mark);
  void enter_cleanup(const Variable& variable) { enter(&variable, variable.location); }
  void enter_statement_expression(Location at) { enter(nullptr, at); }

  // A label without a name, here.
  Target make_target(Location at);
  void declare_local_label(Location at, Name name);
  const Stmt* define_label(Location at, Name name, bool may_be_unused);
  const Stmt* make_goto(Location at, Location name_at, Name name);
  const Stmt* make_jump(Location at, const Target& target);
  const Label* use_from_asm(Location at, Name name);
  // `&&name` is a small number and `goto *address` a switch, which every kernel can load.
  const Expr* make_label_address(Location at, Name name);
  const Stmt* make_computed_goto(Location at, const Expr* address);
  // Places the label of a `case` or `default`.
  const LabelStmt* make_case(Location at, const Target& switch_end);
  Cleanups all_cleanups() { return cleanups_between(fence_, nullptr); }

  // Checks the gotos, once all labels are known.
  void resolve();

  // Of the innermost statements that have them.
  Target break_target;
  Target continue_target;
  SwitchBuilder* open_switch = nullptr;

 private:
  struct NamedLabel {
    Target target;
    bool is_defined = false;
    bool may_be_unused = false;
    bool is_addressed = false;
  };
  struct Goto {
    Jump* jump;  // null for asm goto
    Location location;
    const NamedLabel* label;
    const Fence* fence;
  };

  void enter(const Variable* variable, Location at);
  void resolve_computed_gotos();
  NamedLabel* make_named(Location at, Name name);
  NamedLabel& find_named(Location at, Name name);
  NamedLabel& use(Jump* jump, Location at, Name name);
  const Fence* check_entry(Location at, const Fence* from, const Fence* to);
  Cleanups cleanups_between(const Fence* inner, const Fence* outer);

  Context& context_;
  Function& function_;
  const Fence* fence_ = nullptr;
  NameMap<NamedLabel*> visible_;
  std::vector<std::pair<Name, NamedLabel*>> shadowed_;  // by __label__
  std::vector<const NamedLabel*> named_;
  std::vector<Goto> gotos_;
  std::vector<const NamedLabel*> addressed_;
  Location first_address_;
  std::vector<std::pair<Switch*, const Fence*>> computed_gotos_;
};

// Collects the cases of a switch statement (C17 6.8.4.2).
class SwitchBuilder {
 public:
  SwitchBuilder(Context& context, Jumps& jumps, Location at, const Expr* value);

  // `high` is null unless it is a range.
  const Stmt* add_case(Location at, const Expr* low, const Expr* high);
  const Stmt* add_default(Location at);
  const Stmt* finish(const Stmt* body);

 private:
  void warn_about_missing_enumerators();

  Context& context_;
  Jumps& jumps_;
  Switch* switch_;
  Jumps::Target end_;
  ScopedValue<Jumps::Target> is_break_target_;
  ScopedValue<SwitchBuilder*> is_open_;
  std::vector<Switch::Case> cases_;
};

// The enumerators of the switch's enum that have no case. Nothing if it is not over an enum.
std::optional<std::vector<Name>> missing_enumerators(const Context& context,
                                                     const Switch& statement);

}  // namespace osmia::syntax
