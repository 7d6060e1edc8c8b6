#include "syntax/check/jumps.h"

#include <algorithm>

#include "syntax/check/conversions.h"
#include "syntax/eval/arithmetic.h"

namespace osmia::syntax {
namespace {

constexpr Error<Name> label_redefined{"redefinition of label '{}'"};
constexpr Error<Name> label_undeclared{"use of undeclared label '{}'"};
constexpr Error<> jump_into_scope{"cannot jump into this protected scope"};
constexpr Error<std::string_view> past_cleanup{
    "{} goto cannot leave the scope of a variable that has a cleanup"};
constexpr Error<> unused_address{
    "the address of a label is supported only in a function with a computed goto"};
constexpr Error<> nowhere_to_go{"computed goto in a function that takes the address of no label"};
constexpr Note<Name> bypasses_cleanup{"jump bypasses the declaration of '{}', which has a cleanup"};
constexpr Note<> enters_expression{"jump enters a statement expression"};
constexpr Note<> previous_definition{"previous definition is here"};
constexpr Warning<Name> unused_label{"unused-label", "unused label '{}'"};

constexpr Error<TypeName> switch_not_integer{
    "statement requires expression of integer type ({} invalid)"};
constexpr Error<std::string> duplicate_case{"duplicate case value '{}'"};
constexpr Error<> duplicate_default{"multiple default labels in one switch"};
constexpr Note<> previous_case{"previous case defined here"};
constexpr Warning<> empty_range{"", "empty case range specified"};
constexpr Warning<Name, std::string> unhandled{"switch",
                                               "enumeration value '{}'{} not handled in switch"};

unsigned depth_of(const Jumps::Fence* fence) { return fence ? fence->depth : 0; }

uint64_t address_of(const Label& label) { return label.index + uint64_t{1}; }

}  // namespace

void Jumps::enter(const Variable* variable, Location at) {
  fence_ = context_.arena.make<Fence>(fence_, variable, at, depth_of(fence_) + 1);
}

void Jumps::leave(const Mark& mark) {
  fence_ = mark.fence;
  for (; shadowed_.size() > mark.local_labels; shadowed_.pop_back()) {
    visible_[shadowed_.back().first] = shadowed_.back().second;
  }
}

Jumps::Target Jumps::make_target(Location at) {
  return {context_.arena.make<Label>(function_.label_count++, at), fence_};
}

Jumps::NamedLabel* Jumps::make_named(Location at, Name name) {
  auto* named = context_.arena.make<NamedLabel>(make_target(at));
  named->target.label->name = name;
  named_.push_back(named);
  return named;
}

Jumps::NamedLabel& Jumps::find_named(Location at, Name name) {
  NamedLabel*& named = visible_[name];
  if (!named) named = make_named(at, name);
  return *named;
}

void Jumps::declare_local_label(Location at, Name name) {
  NamedLabel*& named = visible_[name];
  shadowed_.emplace_back(name, named);
  named = make_named(at, name);
}

const Stmt* Jumps::define_label(Location at, Name name, bool may_be_unused) {
  NamedLabel& named = find_named(at, name);
  Label* label = named.target.label;
  if (named.is_defined)
    context_.report(at, label_redefined, name).note(label->location, previous_definition);
  named = {{label, fence_}, true, may_be_unused, named.is_addressed};
  label->location = at;
  auto* statement = context_.make_node<LabelStmt>(at);
  statement->label = label;
  return statement;
}

Jumps::NamedLabel& Jumps::use(Jump* jump, Location at, Name name) {
  NamedLabel& named = find_named(at, name);
  named.target.label->is_used = true;
  named.target.label->is_target_of_backward_jump |= named.is_defined;
  function_.has_gotos = true;
  gotos_.push_back({jump, at, &named, fence_});
  return named;
}

const Stmt* Jumps::make_goto(Location at, Location name_at, Name name) {
  auto* jump = context_.make_node<Jump>(at);
  jump->target = use(jump, name_at, name).target.label;
  return jump;
}

const Label* Jumps::use_from_asm(Location at, Name name) {
  return use(nullptr, at, name).target.label;
}

const Expr* Jumps::make_label_address(Location at, Name name) {
  NamedLabel& named = find_named(at, name);
  if (addressed_.empty()) first_address_ = at;
  if (!std::exchange(named.is_addressed, true)) addressed_.push_back(&named);
  Label& label = *named.target.label;
  label.is_used = label.is_target_of_backward_jump = true;
  return convert(context_, context_.make_integer(at, context_.size_type, address_of(label)),
                 context_.void_pointer_type);
}

const Stmt* Jumps::make_computed_goto(Location at, const Expr* address) {
  const Type* pointer =
      context_.types.pointer_to(context_.types.qualified(context_.void_type, {.is_const = true}));
  auto* choice = context_.make_node<Switch>(at);
  choice->value =
      convert(context_, convert_implicitly(context_, address, pointer, Purpose::passing),
              context_.size_type);
  choice->body = context_.make_node<Block>(at);
  choice->break_label = make_target(at).label;
  function_.has_gotos = true;
  computed_gotos_.emplace_back(choice, fence_);
  return choice;
}

const Stmt* Jumps::make_jump(Location at, const Target& target) {
  auto* jump = context_.make_node<Jump>(at);
  jump->target = target.label;
  jump->cleanups = cleanups_between(fence_, target.fence);
  target.label->is_used = true;
  return jump;
}

const LabelStmt* Jumps::make_case(Location at, const Target& switch_end) {
  check_entry(at, switch_end.fence, fence_);
  Label* label = make_target(at).label;
  label->is_used = true;
  auto* statement = context_.make_node<LabelStmt>(at);
  statement->label = label;
  return statement;
}

// Gives the innermost fence around both places.
const Jumps::Fence* Jumps::check_entry(Location at, const Fence* from, const Fence* to) {
  const Fence* entered = nullptr;
  while (from != to) {
    if (depth_of(from) >= depth_of(to)) {
      from = from->outer;
    } else {
      entered = to;
      to = to->outer;
    }
  }
  if (entered && entered->variable) {
    context_.report(at, jump_into_scope)
        .note(entered->location, bypasses_cleanup, entered->variable->name);
  } else if (entered) {
    context_.report(at, jump_into_scope).note(entered->location, enters_expression);
  }
  return from;
}

Cleanups Jumps::cleanups_between(const Fence* inner, const Fence* outer) {
  std::vector<const Variable*> variables;
  for (; inner != outer; inner = inner->outer) {
    if (inner->variable) variables.push_back(inner->variable);
  }
  return context_.arena.copy(variables);
}

void Jumps::resolve_computed_gotos() {
  if (addressed_.empty())
    return void(context_.report(computed_gotos_.front().first->location, nowhere_to_go));
  std::vector<Switch::Case> all;
  for (const NamedLabel* named : addressed_) {
    const Label* label = named->target.label;
    all.push_back({address_of(*label), address_of(*label), label});
  }
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.low < b.low; });
  const std::span<const Switch::Case> cases = context_.arena.copy(all);
  for (const auto& [choice, fence] : computed_gotos_) {
    // No other address is valid, so the last needs no test.
    choice->cases = cases.first(cases.size() - 1);
    choice->default_label = cases.back().label;
    for (const NamedLabel* named : addressed_) {
      if (!named->is_defined ||
          cleanups_between(fence, check_entry(choice->location, fence, named->target.fence))
              .empty())
        continue;
      context_.report(choice->location, past_cleanup, "computed");
      break;
    }
  }
}

void Jumps::resolve() {
  if (!computed_gotos_.empty()) {
    resolve_computed_gotos();
  } else if (!addressed_.empty()) {
    context_.report(first_address_, unused_address);
  }
  for (const Goto& each : gotos_) {
    if (!each.label->is_defined) continue;
    const Cleanups cleanups = cleanups_between(
        each.fence, check_entry(each.location, each.fence, each.label->target.fence));
    if (each.jump) {
      each.jump->cleanups = cleanups;
    } else if (!cleanups.empty()) {
      context_.report(each.location, past_cleanup, "asm");
    }
  }
  for (const NamedLabel* named : named_) {
    const Label& label = *named->target.label;
    if (!named->is_defined) {
      context_.report(label.location, label_undeclared, label.name);
    } else if (!label.is_used && !named->may_be_unused && !context_.diagnostics.has_errors()) {
      context_.report(label.location, unused_label, label.name);
    }
  }
}

SwitchBuilder::SwitchBuilder(Context& context, Jumps& jumps, Location at, const Expr* value)
    : context_(context),
      jumps_(jumps),
      switch_(context.make_node<Switch>(at)),
      end_(jumps.make_target(at)),
      is_break_target_(jumps.break_target, end_),
      is_open_(jumps.open_switch, this) {
  value = promote(context, value);
  if (!value->type->is_integer() && !is_error(value)) {
    value = context.fail(value->location, switch_not_integer, value->type);
  }
  switch_->value = value;
  switch_->break_label = end_.label;
}

const Stmt* SwitchBuilder::add_case(Location at, const Expr* low, const Expr* high) {
  const LabelStmt* statement = jumps_.make_case(at, end_);
  const Type* type = switch_->value->type;
  const auto first = context_.require_integer(value_of(context_, low));
  const auto last = high ? context_.require_integer(value_of(context_, high)) : first;
  if (!first || !last || type->is_error()) return statement;
  const Switch::Case entry{wrap(*first, type), wrap(*last, type), statement->label};
  if (is_less(entry.high, entry.low, type)) {
    context_.report(at, empty_range);
  } else {
    cases_.push_back(entry);
  }
  return statement;
}

const Stmt* SwitchBuilder::add_default(Location at) {
  if (switch_->default_label) {
    context_.report(at, duplicate_default).note(switch_->default_label->location, previous_case);
  }
  const LabelStmt* statement = jumps_.make_case(at, end_);
  switch_->default_label = statement->label;
  return statement;
}

const Stmt* SwitchBuilder::finish(const Stmt* body) {
  const Type* type = switch_->value->type;
  std::stable_sort(cases_.begin(), cases_.end(), [&](const Switch::Case& a, const Switch::Case& b) {
    return is_less(a.low, b.low, type);
  });
  for (std::size_t i = 1; i < cases_.size(); ++i) {
    if (!is_less(cases_[i - 1].high, cases_[i].low, type)) {
      context_.report(cases_[i].label->location, duplicate_case, to_decimal(cases_[i].low, type))
          .note(cases_[i - 1].label->location, previous_case);
    }
  }
  switch_->cases = context_.arena.copy(cases_);
  switch_->body = body;
  if (!switch_->default_label && !context_.diagnostics.has_errors())
    warn_about_missing_enumerators();
  return switch_;
}

void SwitchBuilder::warn_about_missing_enumerators() {
  const auto missing = missing_enumerators(context_, *switch_);
  if (!missing || missing->empty() || evaluate(*switch_->value, context_.target, Folding::optional))
    return;
  context_.report(switch_->value->location, unhandled, missing->front(),
                  missing->size() > 1 ? format(" and {} more", missing->size() - 1) : "");
}

std::optional<std::vector<Name>> missing_enumerators(const Context& context,
                                                     const Switch& statement) {
  const types::EnumType* enumeration = as_written(statement.value)->type->enumeration();
  if (!enumeration) return {};
  const Type* type = statement.value->type;
  std::vector<Name> missing;
  for (const types::Enumerator& enumerator : enumeration->enumerators()) {
    if (context.optional_enumerators.contains(enumerator.name)) continue;
    const UInt128 value = wrap(enumerator.value, type);
    const auto found = std::partition_point(
        statement.cases.begin(), statement.cases.end(),
        [&](const Switch::Case& each) { return is_less(each.high, value, type); });
    if (found == statement.cases.end() || is_less(value, found->low, type))
      missing.push_back(enumerator.name);
  }
  return missing;
}

}  // namespace osmia::syntax
