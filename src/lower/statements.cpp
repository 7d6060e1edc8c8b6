#include <algorithm>

#include "lower/body.h"

namespace osmia::lower {
namespace {

using syntax::StmtKind;

ir::Unrolling unrolling_of(const syntax::Loop& loop) {
  using enum syntax::Unroll::Kind;
  using Kind = ir::Unrolling::Kind;
  switch (loop.unroll.kind) {
    case disable: return {Kind::never, 0, loop.location};
    case enable:
    case full: return {Kind::fully, 0, loop.location};
    case count: return {Kind::by_count, loop.unroll.count, loop.location};
    default: return {Kind::unasked, 0, loop.location};
  }
}

}  // namespace

void BodyLowering::lower(const syntax::Stmt& statement) {
  if (!builder_.is_reachable() && !can_be_entered(&statement)) return;
  const auto at_statement = builder_.at(statement.location);
  const auto lifetime = nested_lifetime();
  switch (statement.kind) {
    case StmtKind::expression: return discard(*statement.to<syntax::ExpressionStmt>().value);
    case StmtKind::declaration:
      return lower_declaration(*statement.to<syntax::DeclarationStmt>().variable);
    case StmtKind::block: {
      const auto& block = statement.to<syntax::Block>();
      open_scope(block);
      lower_statements(block);
      return close_scope(block);
    }
    case StmtKind::if_: return lower_if(statement.to<syntax::If>());
    case StmtKind::loop: return lower_loop(statement.to<syntax::Loop>());
    case StmtKind::switch_: return lower_switch(statement.to<syntax::Switch>());
    case StmtKind::label: return place_label(*statement.to<syntax::LabelStmt>().label);
    case StmtKind::jump: {
      const auto& jump = statement.to<syntax::Jump>();
      for (const syntax::Variable* variable : jump.cleanups) run_cleanup(*variable);
      return builder_.jump(block_of(*jump.target));
    }
    case StmtKind::return_: return return_from_function(&statement.to<syntax::Return>());
    case StmtKind::asm_: return lower_assembly(statement.to<syntax::Asm>());
  }
}

void BodyLowering::lower_statements(const syntax::Block& block) {
  for (const syntax::Stmt* statement : block.statements) lower(*statement);
}

void BodyLowering::close_scope(const syntax::Block& block) {
  for (auto local = block.locals.rbegin(); local != block.locals.rend(); ++local) {
    run_cleanup(**local);
  }
}

void BodyLowering::lower_declaration(const syntax::Variable& variable) {
  const Place& place = locals_[variable.index];
  if (variable.initializer) {
    initialize(place, *variable.initializer);
    if (field_sites_) mark(field_sites_->initialized(variable));
    return;
  }
  if (environment_.options.zeroes_locals) {
    return memory_.fill(place, builder_.constant(ir::Type::i64, 0),
                        builder_.constant(ir::Type::i64, variable.type->size()));
  }
  // Otherwise the value from one iteration would be kept for the next.
  if (is_in_loop_ && variable.type->is_scalar() && !variable.is_address_taken &&
      !place.is_volatile) {
    memory_.store(place, undefined(builder_, variable.type));
  }
}

void BodyLowering::lower_if(const syntax::If& statement) {
  const BlockId done = builder_.add_block();
  for (const syntax::If::Arm& arm : statement.arms) {
    const bool is_last = &arm == &statement.arms.back() && !statement.otherwise;
    const BlockId body = builder_.add_block();
    const BlockId next = is_last ? done : builder_.add_block();
    {
      const auto lifetime = nested_lifetime();
      branch_on(*arm.condition, body, next);
    }
    builder_.join(body);
    lower(*arm.body);
    if (is_last) break;
    builder_.jump(done);
    builder_.join(next);
  }
  if (statement.otherwise) lower(*statement.otherwise);
  builder_.join(done);
}

void BodyLowering::lower_loop(const syntax::Loop& loop) {
  const auto* constant = loop.condition ? loop.condition->as<syntax::IntegerConstant>() : nullptr;
  // Macros end in `do ... while (0)`, which is no loop.
  if (!loop.tests_first && constant && constant->value == 0) {
    lower(*loop.body);
    place_label(*loop.continue_label);
    return place_label(*loop.break_label);
  }
  const Override in_loop(is_in_loop_, true);
  const BlockId header = builder_.add_block();
  function_[header].unrolling = unrolling_of(loop);
  builder_.begin(header);
  if (loop.tests_first && loop.condition) {
    const BlockId body = builder_.add_block();
    const auto lifetime = nested_lifetime();
    branch_on(*loop.condition, body, block_of(*loop.break_label));
    builder_.join(body);
  }
  lower(*loop.body);
  place_label(*loop.continue_label);
  if (loop.step && builder_.is_reachable()) discard(*loop.step);
  if (loop.tests_first || !loop.condition) {
    builder_.jump(header);
  } else {
    branch_on(*loop.condition, header, block_of(*loop.break_label));
  }
  place_label(*loop.break_label);
}

BlockId BodyLowering::block_of(const syntax::Label& label) {
  BlockId& block = labels_[label.index];
  if (!block) block = builder_.add_block();
  return block;
}

void BodyLowering::place_label(const syntax::Label& label) {
  if (!can_be_entered(label)) return;
  const BlockId block = block_of(label);
  if (block == builder_.current_block()) return;  // shared with the label before it
  if (label.name || label.is_target_of_backward_jump) {
    function_[block].unrolling.location = label.location;
    builder_.begin(block);
  } else {
    builder_.join(block);
  }
}

// A jump that has not been seen yet is a `goto`, or a `continue` in a loop's own step or test.
bool BodyLowering::can_be_entered(const syntax::Label& label) const {
  return labels_[label.index] || (label.name && label.is_used) || label.is_target_of_backward_jump;
}

// Whether a jump leads into a statement, so that it is needed although nothing falls into it.
bool BodyLowering::can_be_entered(const syntax::Stmt* statement) const {
  if (!statement) return false;
  switch (statement->kind) {
    case StmtKind::label: return can_be_entered(*statement->to<syntax::LabelStmt>().label);
    case StmtKind::block: {
      const auto inner = statement->to<syntax::Block>().statements;
      return std::any_of(inner.begin(), inner.end(),
                         [&](const syntax::Stmt* each) { return can_be_entered(each); });
    }
    case StmtKind::if_: {
      const auto& choice = statement->to<syntax::If>();
      return std::any_of(choice.arms.begin(), choice.arms.end(),
                         [&](const syntax::If::Arm& arm) { return can_be_entered(arm.body); }) ||
             can_be_entered(choice.otherwise);
    }
    case StmtKind::loop: return can_be_entered(statement->to<syntax::Loop>().body);
    case StmtKind::switch_: return can_be_entered(statement->to<syntax::Switch>().body);
    default: return false;
  }
}

}  // namespace osmia::lower
