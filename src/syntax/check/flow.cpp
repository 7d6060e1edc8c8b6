// One pass in source order. Where it cannot tell, it assumes that code is dead and that variables
// are set, so that it never warns without cause.

#include "syntax/check/flow.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "syntax/builtins/builtins.h"
#include "syntax/check/conversions.h"
#include "syntax/check/jumps.h"

namespace osmia::syntax {
namespace {

constexpr Warning<> never_returns_value{"return-type", "non-void function does not return a value"};
constexpr Warning<> may_not_return_value{
    "return-type", "non-void function does not return a value in all control paths"};
constexpr Warning<> noreturn_returns{"invalid-noreturn",
                                     "function declared 'noreturn' should not return"};
constexpr Warning<Name> uninitialized{"uninitialized",
                                      "variable '{}' is uninitialized when used here"};
constexpr Warning<Name> sometimes_uninitialized{
    "sometimes-uninitialized",
    "variable '{}' is uninitialized here whenever a branch before it goes one way"};
constexpr Note<Name> declared_here{"'{}' is declared here"};

// A bit for each variable that is being tracked. Those past the 64th in scope are not.
using Variables = uint64_t;

struct State {
  bool is_reachable = false;
  Variables unset = ~Variables{0};  // on every path
  Variables doomed = 0;             // unset on some path, with no branch since the last

  void merge(const State& other) {
    if (!other.is_reachable) return;
    is_reachable = true;
    unset &= other.unset;
    doomed |= other.doomed;
  }
  void set(Variables variables) {
    unset &= ~variables;
    doomed &= ~variables;
  }
};

struct Outcomes {
  State if_true, if_false;
};

bool never_returns(const Expr& expr) {
  if (const auto* builtin = expr.as<BuiltinCall>())
    return builtin->builtin == Builtin::trap || builtin->builtin == Builtin::unreachable;
  const auto* call = expr.as<Call>();
  if (!call) return false;
  return (call->function &&
          (call->function->is_noreturn || is_noreturn_library_function(*call->function))) ||
         call->callee->type->pointee()->function()->flags().is_noreturn;
}

class Flow {
 public:
  Flow(Context& context, const Function& function)
      : context_(context),
        function_(function),
        labels_(function.label_count),
        bits_(function.local_count) {
    state_.is_reachable = true;
  }

  void run() {
    walk(*function_.body);
    const Variable* previous = nullptr;
    std::stable_sort(reads_.begin(), reads_.end(), [](const Read& a, const Read& b) {
      return a.variable->index < b.variable->index;
    });
    for (const Read& read : reads_) {
      if (std::exchange(previous, read.variable) == read.variable) continue;
      context_
          .report(read.location, read.is_certain ? uninitialized : sometimes_uninitialized,
                  read.variable->name)
          .note(read.variable->location, declared_here, read.variable->name);
    }
    if (!state_.is_reachable) return;
    if (function_.is_noreturn) {
      context_.report(function_.body->end, noreturn_returns);
    } else if (!function_.type->function()->result()->is_void() &&
               function_.name.text() != "main") {
      context_.report(function_.body->end,
                      has_return_ ? may_not_return_value : never_returns_value);
    }
  }

 private:
  struct Read {
    const Variable* variable;
    Location location;
    bool is_certain;
  };

  Variables bit_of(const Expr& lvalue) const {
    const auto* reference = lvalue.as<VariableRef>();
    if (!reference || reference->variable->storage != Storage::automatic) return 0;
    return bits_[reference->variable->index];
  }

  void read(const Expr& lvalue) {
    const Variables bit = bit_of(lvalue);
    if (state_.is_reachable && (bit & (state_.unset | state_.doomed))) {
      reads_.push_back(
          {lvalue.to<VariableRef>().variable, lvalue.location, (bit & state_.unset) != 0});
    }
  }

  void jump_to(const Label* label) {
    labels_[label->index].merge(state_);
    state_ = {};
  }

  Outcomes branch() {
    state_.doomed = state_.unset;
    return {state_, state_};
  }

  Outcomes test(const Expr& expr) {
    if (const auto* logical = expr.as<Logical>()) {
      Outcomes left = test(*logical->left);
      state_ = logical->is_and ? left.if_true : left.if_false;
      Outcomes right = test(*logical->right);
      logical->is_and ? right.if_false.merge(left.if_false) : right.if_true.merge(left.if_true);
      return right;
    }
    const auto value = evaluate(expr, context_.target, Folding::required);
    if (value && !(value->symbol && value->symbol->is_weak)) {
      const bool holds = value->is_address() || value->integer != 0 || value->floating != 0;
      return holds ? Outcomes{state_, {}} : Outcomes{{}, state_};
    }
    walk(expr);
    return branch();
  }

  void walk(std::initializer_list<const Expr*> operands) {
    for (const Expr* operand : operands) {
      if (operand) walk(*operand);
    }
  }

  void walk(const Initializer* initializer) {
    if (!initializer) return;
    for (const InitializerElement& element : initializer->elements) walk(*element.value);
  }

  void walk(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::compound_literal:
        return walk(expr.to<CompoundLiteral>().variable->initializer);
      case ExprKind::dereference: return walk(*expr.to<Dereference>().pointer);
      case ExprKind::subscript:
        return walk({expr.to<Subscript>().pointer, expr.to<Subscript>().index});
      case ExprKind::member: return walk(*expr.to<MemberAccess>().base);
      case ExprKind::address_of:
        walk(*expr.to<AddressOf>().operand);
        return state_.set(bit_of(*expr.to<AddressOf>().operand));
      case ExprKind::unsupported: return state_.set(~Variables{0});  // va_start and its kin
      case ExprKind::cast: return walk_cast(expr.to<Cast>());
      case ExprKind::unary: return walk(*expr.to<Unary>().operand);
      case ExprKind::binary: return walk({expr.to<Binary>().left, expr.to<Binary>().right});
      case ExprKind::comma:
        walk_discarded(*expr.to<Comma>().left);
        return walk(*expr.to<Comma>().right);
      case ExprKind::logical: {
        const Outcomes outcomes = test(expr);
        state_ = outcomes.if_true;
        return state_.merge(outcomes.if_false);
      }
      case ExprKind::conditional: return walk_conditional(expr.to<Conditional>());
      case ExprKind::assign:
        walk({expr.to<Assign>().value, expr.to<Assign>().target});
        return state_.set(bit_of(*expr.to<Assign>().target));
      case ExprKind::compound_assign:
        walk({expr.to<CompoundAssign>().value, expr.to<CompoundAssign>().target});
        return read(*expr.to<CompoundAssign>().target);
      case ExprKind::call: return walk_call(expr.to<Call>());
      case ExprKind::builtin: return walk_builtin(expr.to<BuiltinCall>());
      case ExprKind::atomic:
        return walk(
            {expr.to<Atomic>().pointer, expr.to<Atomic>().expected, expr.to<Atomic>().value});
      case ExprKind::statement:
        return walk_block(*expr.to<StatementExpr>().block, expr.to<StatementExpr>().result);
      default: return;
    }
  }

  void walk_discarded(const Expr& expr) {
    if (!variable_of(&expr)) walk(expr);
  }

  void walk_cast(const Cast& cast) {
    if (cast.cast == CastKind::discard) return walk_discarded(*cast.operand);
    walk(*cast.operand);
    if (cast.cast == CastKind::load) read(*cast.operand);
  }

  void walk_conditional(const Conditional& choice) {
    const Outcomes outcomes = test(*choice.condition);
    state_ = outcomes.if_true;
    walk({choice.if_true});
    const State after_true = std::exchange(state_, outcomes.if_false);
    walk(*choice.if_false);
    state_.merge(after_true);
  }

  void walk_call(const Call& call) {
    walk(*call.callee);
    for (const Expr* argument : call.arguments) walk(*argument);
    if (never_returns(call)) state_ = {};
  }

  void walk_builtin(const BuiltinCall& call) {
    if (never_returns(call)) state_ = {};
    if (call.builtin == Builtin::constant_p || call.builtin == Builtin::preserve_field_info) return;
    for (const Expr* argument : call.arguments) walk(*argument);
  }

  void walk(const Stmt& statement) {
    switch (statement.kind) {
      case StmtKind::expression: return walk_discarded(*statement.to<ExpressionStmt>().value);
      case StmtKind::declaration: return declare(*statement.to<DeclarationStmt>().variable);
      case StmtKind::block: return walk_block(statement.to<Block>(), nullptr);
      case StmtKind::if_: return walk_if(statement.to<If>());
      case StmtKind::loop: return walk_loop(statement.to<Loop>());
      case StmtKind::switch_: return walk_switch(statement.to<Switch>());
      case StmtKind::label: return place(statement.to<LabelStmt>().label);
      case StmtKind::jump: return jump_to(statement.to<Jump>().target);
      case StmtKind::return_:
        walk({statement.to<Return>().value});
        has_return_ = true;
        state_ = {};
        return;
      case StmtKind::asm_: return walk_asm(statement.to<Asm>());
    }
  }

  void declare(const Variable& variable) {
    if (is_initialized_with_itself(variable)) return;
    const Variables outer = in_scope_;
    if (variable.type->is_scalar() && !variable.type->qualifiers().is_atomic &&
        variable.fixed_register < 0 && ~in_scope_) {
      const Variables bit = Variables{1} << std::countr_one(in_scope_);
      bits_[variable.index] = bit;
      in_scope_ |= bit;
      state_.unset |= bit;
      state_.doomed &= ~bit;
    }
    if (!variable.initializer) return;
    walk(variable.initializer);
    state_.set(std::exchange(bits_[variable.index], 0));
    in_scope_ = outer;
  }

  // `int x = x;` is how programs ask for silence.
  static bool is_initialized_with_itself(const Variable& variable) {
    return variable.initializer && variable.initializer->elements.size() == 1 &&
           variable_of(variable.initializer->elements[0].value) == &variable;
  }

  void walk_block(const Block& block, const Expr* result) {
    const Variables outer = in_scope_;
    for (const Stmt* statement : block.statements) walk(*statement);
    walk({result});
    in_scope_ = outer;
  }

  void place(const Label* label) {
    state_.merge(labels_[label->index]);
    if (!state_.is_reachable || !label->name) return;
    // A goto may have left a loop in any of its iterations.
    state_.set(label->is_target_of_backward_jump ? ~Variables{0} : set_in_loops_);
  }

  void walk_if(const If& statement) {
    State after;
    for (const If::Arm& arm : statement.arms) {
      const Outcomes outcomes = test(*arm.condition);
      state_ = outcomes.if_true;
      walk(*arm.body);
      after.merge(std::exchange(state_, outcomes.if_false));
    }
    if (statement.otherwise) walk(*statement.otherwise);
    state_.merge(after);
  }

  void test_loop(const Loop& loop) {
    if (!loop.condition) return;
    const Outcomes outcomes = test(*loop.condition);
    labels_[loop.break_label->index].merge(outcomes.if_false);
    state_ = outcomes.if_true;
  }

  void walk_loop(const Loop& loop) {
    const std::size_t first_read = reads_.size();
    const Variables outer = in_scope_;
    if (loop.tests_first) test_loop(loop);
    walk(*loop.body);
    place(loop.continue_label);
    walk({loop.step});
    if (!loop.tests_first) test_loop(loop);

    // What one iteration may set, the next may read.
    const Variables carried = state_.is_reachable ? outer & ~state_.unset : 0;
    reads_.erase(
        std::remove_if(reads_.begin() + first_read, reads_.end(),
                       [&](const Read& read) { return bits_[read.variable->index] & carried; }),
        reads_.end());
    state_ = labels_[loop.break_label->index];
    if (state_.is_reachable) state_.set(carried);
    set_in_loops_ |= carried;
  }

  void walk_switch(const Switch& statement) {
    walk(*statement.value);
    if (evaluate(*statement.value, context_.target, Folding::optional)) state_ = {};
    const State entry = branch().if_true;
    for (const Switch::Case& each : statement.cases) labels_[each.label->index] = entry;
    const auto missing = missing_enumerators(context_, statement);
    if (!missing || !missing->empty()) {
      // Without a `default`, the value may be known to match a case.
      State other = entry;
      if (!statement.default_label) other.doomed = 0;
      labels_[(statement.default_label ? statement.default_label : statement.break_label)->index] =
          other;
    }
    state_ = {};
    walk(*statement.body);
    place(statement.break_label);
  }

  void walk_asm(const Asm& statement) {
    for (const AsmOperand& output : statement.outputs) state_.set(bit_of(*output.value));
    for (const AsmOperand& input : statement.inputs) {
      walk(*input.value);
      state_.set(bit_of(*input.value));  // an operand in memory may be written
    }
    if (statement.labels.empty()) return;
    state_.doomed = 0;
    for (const Label* label : statement.labels) labels_[label->index].merge(state_);
  }

  Context& context_;
  const Function& function_;
  State state_;
  std::vector<State> labels_;
  std::vector<Variables> bits_;
  Variables in_scope_ = 0;
  Variables set_in_loops_ = 0;
  std::vector<Read> reads_;
  bool has_return_ = false;
};

}  // namespace

bool never_completes(const Stmt& statement) {
  switch (statement.kind) {
    case StmtKind::jump:
    case StmtKind::return_: return true;
    case StmtKind::expression: return never_returns(*statement.to<ExpressionStmt>().value);
    case StmtKind::block: {
      const auto inner = statement.to<Block>().statements;
      return !inner.empty() && never_completes(*inner.back());
    }
    case StmtKind::if_: {
      const auto& choice = statement.to<If>();
      return choice.otherwise && never_completes(*choice.otherwise) &&
             std::all_of(choice.arms.begin(), choice.arms.end(),
                         [](const If::Arm& arm) { return never_completes(*arm.body); });
    }
    case StmtKind::loop: {
      const auto& loop = statement.to<Loop>();
      if (loop.break_label->is_used) return false;
      if (!loop.tests_first && !loop.continue_label->is_used && never_completes(*loop.body))
        return true;
      const auto* constant = loop.condition ? loop.condition->as<IntegerConstant>() : nullptr;
      return !loop.condition || (constant && constant->value != 0);
    }
    default: return false;
  }
}

void warn_about_flow(Context& context, const Function& function) { Flow(context, function).run(); }

}  // namespace osmia::syntax
