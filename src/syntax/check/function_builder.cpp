#include "syntax/check/function_builder.h"

#include "syntax/check/conversions.h"
#include "syntax/check/declarations.h"
#include "syntax/check/expression_warnings.h"
#include "syntax/check/flow.h"

namespace osmia::syntax {
namespace {

constexpr Warning<Name> needless_result{"return-mismatch",
                                        "void function '{}' should not return a value"};
constexpr Warning<Name> missing_result{"return-mismatch",
                                       "non-void function '{}' should return a value"};
constexpr Warning<Name> noreturn_returns{"invalid-noreturn",
                                         "function '{}' declared 'noreturn' should not return"};
constexpr Error<> naked_with_code{"non-asm statement in naked function is not supported"};
constexpr Error<Name> naked_with_parameter{"a naked function cannot refer to its parameter '{}'"};
constexpr Warning<Name> unused_variable{"unused-variable", "unused variable '{}'"};
constexpr Warning<Name> unread_variable{"unused-but-set-variable",
                                        "variable '{}' set but not used"};
constexpr Warning<Name> unused_parameter{"unused-parameter", "unused parameter '{}'"};
constexpr Warning<Name> unread_parameter{"unused-but-set-parameter",
                                         "parameter '{}' set but not used"};
constexpr Warning<Name> unused_typedef{"unused-local-typedef", "unused typedef '{}'"};

bool is_empty(const Stmt* statement) {
  return statement->kind == StmtKind::block && statement->to<Block>().statements.empty();
}

}  // namespace

FunctionBuilder::FunctionBuilder(Context& context, Function& function,
                                 std::span<Variable* const> parameters)
    : context_(context),
      function_(function),
      jumps_(context, function),
      errors_before_(context.diagnostics.error_count()) {
  const Type* result = function.type->function()->result();
  if (!result->is_void()) require_complete(context, function.location, result, "function returns");
  function.local_count = function.label_count = 0;
  for (Variable* parameter : parameters) {
    parameter->index = function.local_count++;
    if (!require_complete(context, parameter->location, parameter->type, "parameter has")) {
      parameter->type = context.error_type;
    }
  }
  function.parameters = context.arena.copy(parameters);
}

// An expression statement is kept as it was written until its block ends, because the last one
// in a statement expression is a result, and not discarded.
void FunctionBuilder::settle_expressions(std::size_t first) {
  for (const Stmt* statement : std::span(statements_).subspan(first)) {
    if (statement->kind != StmtKind::expression) continue;
    const Expr*& value = const_cast<ExpressionStmt&>(statement->to<ExpressionStmt>()).value;
    note_discarded(context_, value);
    value = discard(context_, value);
  }
}

Block* FunctionBuilder::make_block(const Mark& mark, Location begin, Location end) {
  settle_expressions(mark.statements);
  auto* block = context_.make_node<Block>(begin);
  block->end = end;
  block->statements = context_.arena.copy(std::span(statements_).subspan(mark.statements));
  block->locals = context_.arena.copy(std::span(locals_).subspan(mark.locals));
  statements_.resize(mark.statements);
  locals_.resize(mark.locals);
  jumps_.leave(mark.jumps);
  return block;
}

// Programs rely on clang, where a compound literal outlives a statement expression and the body of
// an `if`. So literals belong to the nearest block in braces.
const Block* FunctionBuilder::end_block(const Mark& mark, Location begin, Location end) {
  locals_.insert(locals_.end(), literals_.begin() + mark.literals, literals_.end());
  literals_.resize(mark.literals);
  return make_block(mark, begin, end);
}

const Stmt* FunctionBuilder::end_substatement(const Mark& mark, Location at) {
  if (statements_.size() != mark.statements + 1 || locals_.size() != mark.locals)
    return make_block(mark, at, at);
  settle_expressions(mark.statements);
  const Stmt* statement = statements_.back();
  statements_.pop_back();
  return statement;
}

const Expr* FunctionBuilder::end_statement_expression(const Mark& mark, Location begin,
                                                      Location end) {
  while (statements_.size() > mark.statements && is_empty(statements_.back()) &&
         !statements_.back()->to<Block>().end) {
    statements_.pop_back();
  }
  const Expr* result = nullptr;
  if (statements_.size() > mark.statements && statements_.back()->kind == StmtKind::expression &&
      !statements_.back()->to<ExpressionStmt>().value->type->is_void()) {
    result = value_of(context_, statements_.back()->to<ExpressionStmt>().value);
    statements_.pop_back();
  }
  auto* expr =
      context_.make<StatementExpr>(begin, result ? result->type : context_.void_type, {result});
  expr->block = make_block(mark, begin, end);
  expr->result = result;
  expr->has_side_effects |= !expr->block->statements.empty();
  Expr deepest;
  deepest.depth = context_.deepest_expression;
  context_.adopt(*expr, deepest);
  return expr;
}

void FunctionBuilder::add_expression(const Expr* expr) {
  auto* statement = context_.make_node<ExpressionStmt>(expr->location);
  statement->value = expr;
  add(statement);
}

const Expr* FunctionBuilder::checked_result(Location at, const Expr* value) {
  const Type* type = context_.types.unqualified(function_.type->function()->result());
  if (!value) {
    if (!type->is_void() && !type->is_error()) context_.report(at, missing_result, function_.name);
    return nullptr;
  }
  if (type->is_void()) {
    if (!value->type->is_void() && !is_error(value))
      context_.report(at, needless_result, function_.name);
    return convert(context_, discard(context_, value), type);
  }
  warn_about_result(context_, value_of(context_, value));
  return convert_implicitly(context_, value, type, Purpose::returning);
}

void FunctionBuilder::add_return(Location at, const Expr* value) {
  if (function_.is_noreturn) context_.report(at, noreturn_returns, function_.name);
  auto* statement = context_.make_node<Return>(at);
  statement->value = checked_result(at, value);
  statement->cleanups = jumps_.all_cleanups();
  add(statement);
}

void FunctionBuilder::add_local(Variable& variable) {
  variable.index = function_.local_count++;
  locals_.push_back(&variable);
}

void FunctionBuilder::add_literal(Variable& variable) {
  variable.index = function_.local_count++;
  if (context_.is_evaluated()) literals_.push_back(&variable);
}

void FunctionBuilder::add_declaration(Variable& variable) {
  auto* statement = context_.make_node<DeclarationStmt>(variable.location);
  statement->variable = &variable;
  add(statement);
  if (variable.rare->cleanup) jumps_.enter_cleanup(variable);
}

void FunctionBuilder::warn_about_unused(std::span<const Scopes::Local> scope) {
  if (context_.diagnostics.error_count() != errors_before_) return;
  for (const auto& [binding, name, shadowed] : scope) {
    if (binding.kind == Binding::Kind::typedef_ && !binding.is_used &&
        !is_unused_allowed(binding.type)) {
      context_.report(binding.location, unused_typedef, name);
    }
    const Variable* variable =
        binding.kind == Binding::Kind::declaration ? binding.declaration->as<Variable>() : nullptr;
    if (!variable || variable->read_count != 0 || variable->linkage != Linkage::none ||
        variable->is_used || variable->is_unused_allowed || is_unused_allowed(variable->type) ||
        function_.is_naked) {
      continue;
    }
    if (variable->storage == Storage::parameter) {
      context_.report(binding.location,
                      variable->is_referenced ? unread_parameter : unused_parameter, name);
    } else {
      context_.report(binding.location, variable->is_referenced ? unread_variable : unused_variable,
                      name);
    }
  }
}

void FunctionBuilder::finish(const Block* body) {
  jumps_.resolve();
  function_.body = body;
  if (function_.is_naked) {
    for (const Variable* parameter : function_.parameters) {
      if (parameter->is_evaluated)
        context_.report(parameter->location, naked_with_parameter, parameter->name);
    }
    for (const Stmt* statement : body->statements) {
      const auto* declaration = statement->as<DeclarationStmt>();
      const bool is_register =
          declaration && declaration->variable->is_register && !declaration->variable->initializer;
      if (statement->kind != StmtKind::asm_ && !is_empty(statement) && !is_register) {
        return void(context_.report(statement->location, naked_with_code));
      }
    }
  } else if (context_.diagnostics.error_count() == errors_before_) {
    warn_about_flow(context_, function_);
  }
}

}  // namespace osmia::syntax
