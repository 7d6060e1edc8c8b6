// Folds expressions to constants (C17 6.6, and as much more as GNU C does).

#include <algorithm>

#include "syntax/ast.h"
#include "syntax/constant.h"
#include "syntax/eval/arithmetic.h"
#include "syntax/eval/object_image.h"

namespace osmia::syntax {

using types::Type;

namespace {

using Result = std::optional<Constant>;

// An automatic constant is evaluated anew at each mention, so chains of them are cut short.
constexpr unsigned max_automatic_reads = 256;
constexpr uint64_t max_automatic_size = 4096;

Result integer(std::optional<UInt128> value) { return value ? Result(Constant{*value}) : Result(); }

bool has_same_base(const Constant& a, const Constant& b) {
  return a.symbol == b.symbol && a.string == b.string;
}

bool may_be_null(const Constant& address) { return address.symbol && address.symbol->is_weak; }

Result advanced(Result address, UInt128 bytes) {
  if (address) address->integer = static_cast<uint64_t>(address->integer + bytes);
  return address;
}

class Evaluator {
 public:
  Evaluator(const target::Target& target, Folding folding) : target_(target), folding_(folding) {}

  // The result may be the address of an automatic variable.
  Result value(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::integer_constant: return Constant{expr.to<IntegerConstant>().value};
      case ExprKind::floating_constant:
        return Constant{.floating = expr.to<FloatingConstant>().value};
      case ExprKind::address_of: return address(*expr.to<AddressOf>().operand);
      case ExprKind::cast: return cast(expr.to<Cast>());
      case ExprKind::unary: return unary(expr.to<Unary>());
      case ExprKind::binary: return binary(expr.to<Binary>());
      case ExprKind::logical: return logical(expr.to<Logical>());
      case ExprKind::conditional: return conditional(expr.to<Conditional>());
      case ExprKind::builtin: return builtin(expr.to<BuiltinCall>());
      case ExprKind::comma:
        return expr.to<Comma>().left->has_side_effects ? Result() : value(*expr.to<Comma>().right);
      case ExprKind::statement: return statement(expr.to<StatementExpr>());
      default: return {};
    }
  }

  const Expr* initialize(const Initializer& initializer, ObjectImage& image) {
    for (const InitializerElement& element : initializer.elements) {
      if (element.type->is_scalar()) {
        const Result scalar = value(*element.value);
        if (scalar && image.write({element.offset, element.bit_field, element.type}, *scalar))
          continue;
      } else if (copy(*element.value, element, image)) {
        continue;
      }
      return element.value;
    }
    return nullptr;
  }

  std::optional<std::string> text(const Expr& pointer) {
    ObjectImage scratch(target_.big_endian);
    const auto bytes = bytes_at(pointer, scratch);
    if (!bytes) return {};
    const std::string_view known = bytes->known.substr(0, bytes->known.find('\0'));
    if (known.size() >= bytes->size) return {};
    return std::string(known);
  }

 private:
  std::optional<bool> truth(const Expr& expr) { return truth(value(expr), expr.type); }

  static std::optional<bool> truth(const Result& value, const Type* type) {
    if (!value || may_be_null(*value)) return {};
    return type->is_floating() ? value->floating != 0 : value->is_address() || value->integer != 0;
  }

  std::optional<UInt128> plain_integer(const Expr& expr) {
    const Result result = value(expr);
    if (!result || result->is_address()) return {};
    return result->integer;
  }

  Result address(const Expr& lvalue) {
    switch (lvalue.kind) {
      case ExprKind::variable: return Constant{.symbol = lvalue.to<VariableRef>().variable};
      case ExprKind::function: return Constant{.symbol = lvalue.to<FunctionRef>().function};
      case ExprKind::string_literal: return Constant{.string = &lvalue.to<StringLiteral>()};
      case ExprKind::compound_literal:
        if (lvalue.has_side_effects) return {};
        return Constant{.symbol = lvalue.to<CompoundLiteral>().variable};
      case ExprKind::dereference: return value(*lvalue.to<Dereference>().pointer);
      case ExprKind::subscript: {
        const auto& subscript = lvalue.to<Subscript>();
        const auto index = plain_integer(*subscript.index);
        return index ? advanced(value(*subscript.pointer), *index * lvalue.type->size()) : Result();
      }
      case ExprKind::member: {
        const auto& access = lvalue.to<MemberAccess>();
        if (folding_ == Folding::optional && access.base->type->record()->preserves_access_index) {
          return {};
        }
        // A bit-field's slot is counted from its record.
        return advanced(address(*access.base),
                        access.member->is_bit_field() ? 0 : access.member->offset());
      }
      default: return {};
    }
  }

  // What an object is known to hold. `scratch` may back the result.
  std::optional<StaticData> contents(const Constant& address, ObjectImage& scratch) {
    if (address.string) return StaticData{address.string->bytes.size(), address.string->bytes, {}};
    const Variable* variable = address.symbol ? address.symbol->as<Variable>() : nullptr;
    if (!variable || variable->is_weak) return {};
    const types::Qualifiers qualifiers = variable->type->qualifiers();
    if (qualifiers.is_volatile) return {};

    const bool is_literal = !variable->name;
    if (variable->storage == Storage::static_) {
      const bool is_fixed = qualifiers.is_const || (is_literal && folding_ == Folding::required);
      if (!is_fixed || !variable->data) return {};
      return *variable->data;
    }
    // The address of an automatic literal can only have come from evaluating it just now.
    if (!(qualifiers.is_const || is_literal) || !variable->initializer ||
        variable->type->size() > max_automatic_size || !has_budget_for(*variable->initializer) ||
        initialize(*variable->initializer, scratch)) {
      return {};
    }
    return scratch.view(variable->type->size());
  }

  bool has_budget_for(const Initializer& initializer) {
    for (const InitializerElement& element : initializer.elements) {
      extra_depth_ += element.value->depth;
    }
    return ++automatic_reads_ <= max_automatic_reads && extra_depth_ <= max_tree_depth;
  }

  Result load(const Expr& lvalue) {
    if (!lvalue.type->is_scalar() || lvalue.type->qualifiers().is_volatile) return {};
    const Result place = address(lvalue);
    if (!place) return {};
    ObjectImage scratch(target_.big_endian);
    const auto data = contents(*place, scratch);
    if (!data || place->integer > data->size) return {};
    const auto* access = lvalue.as<MemberAccess>();
    const auto* bit_field = access && access->member->is_bit_field() ? access->member : nullptr;
    return read(*data, Slot(place->integer, bit_field, lvalue.type), target_.big_endian);
  }

  // Copies a string or a record.
  bool copy(const Expr& source, const InitializerElement& element, ObjectImage& image) {
    if (const auto* cast = source.as<Cast>()) return copy(*cast->operand, element, image);
    if (const auto* choice = source.as<Conditional>()) {
      const auto holds = truth(*choice->condition);
      return holds && copy(*(*holds ? choice->if_true : choice->if_false), element, image);
    }
    const Result place = address(source);
    if (!place) return false;
    ObjectImage scratch(target_.big_endian);
    const auto data = contents(*place, scratch);
    return data && image.copy(element.offset, *data, place->integer, element.type->size());
  }

  Result cast(const Cast& cast) {
    switch (cast.cast) {
      case CastKind::load: return load(*cast.operand);
      case CastKind::decay: return address(*cast.operand);
      case CastKind::convert: return convert(value(*cast.operand), cast.operand->type, cast.type);
      default: return {};
    }
  }

  Result convert(Result operand, const Type* from, const Type* to) const {
    if (!operand || !to->is_scalar()) return {};
    if (to->is_bool()) return integer(truth(operand, from));
    if (from->is_floating()) {
      if (to->is_floating()) return Constant{.floating = round_to(operand->floating, to)};
      return Constant{to_integer(operand->floating, to)};
    }
    if (operand->is_address() && (to->is_floating() || to->size() != from->size())) return {};
    if (to->is_floating()) return Constant{.floating = to_floating(operand->integer, from, to)};
    // A cast between address spaces is an instruction.
    if (folding_ != Folding::required && from->is_pointer() && to->is_pointer() &&
        (operand->is_address() || operand->integer != 0) &&
        from->pointee()->qualifiers().address_space != to->pointee()->qualifiers().address_space) {
      return {};
    }
    operand->integer = wrap(operand->integer, to);
    return operand;
  }

  Result unary(const Unary& unary) {
    if (unary.op == UnaryOp::logical_not) {
      const auto holds = truth(*unary.operand);
      return holds ? Constant{!*holds} : Result();
    }
    const Result operand = value(*unary.operand);
    if (!operand || operand->is_address()) return {};
    if (unary.type->is_floating()) return Constant{.floating = -operand->floating};
    return Constant{
        wrap(unary.op == UnaryOp::negate ? -operand->integer : ~operand->integer, unary.type)};
  }

  Result binary(const Binary& binary) {
    const Result left = value(*binary.left);
    if (!left) return {};
    Result right = value(*binary.right);
    if (!right) return {};

    const Type* type = binary.left->type;
    if (type->is_floating()) {
      const double result = apply(binary.op, left->floating, right->floating);
      if (is_comparison(binary.op)) return Constant{result != 0};
      return Constant{.floating = round_to(result, type)};
    }
    if (binary.op >= BinaryOp::pointer_add) return pointer_arithmetic(binary, *left, *right);
    if (left->is_address() || right->is_address()) return with_address(binary, *left, *right);

    const bool is_shift = binary.op == BinaryOp::shift_left || binary.op == BinaryOp::shift_right;
    if (is_shift && folding_ == Folding::required) {
      right->integer = std::min<UInt128>(right->integer, 8 * type->size() - 1);
    }
    return integer(apply(binary.op, left->integer, right->integer, type));
  }

  static Result pointer_arithmetic(const Binary& binary, const Constant& left,
                                   const Constant& right) {
    const uint64_t stride = binary.left->type->pointee()->size();
    if (binary.op == BinaryOp::pointer_difference) {
      if (!has_same_base(left, right)) return {};
      const UInt128 bytes = wrap(left.integer - right.integer, binary.type);
      return integer(apply(BinaryOp::divide, bytes, stride, binary.type));
    }
    if (right.is_address()) return {};
    const UInt128 bytes = right.integer * stride;
    return advanced(left, binary.op == BinaryOp::pointer_add ? bytes : -bytes);
  }

  Result with_address(const Binary& binary, const Constant& left, const Constant& right) const {
    const BinaryOp op = binary.op;
    if (has_same_base(left, right) && (op == BinaryOp::subtract || is_comparison(op))) {
      if (op == BinaryOp::subtract)
        return Constant{wrap(left.integer - right.integer, binary.type)};
      const auto offset = [](const Constant& each) { return static_cast<int64_t>(each.integer); };
      if (offset(left) < 0 || offset(right) < 0) return {};
      return integer(apply(op, left.integer, right.integer, binary.left->type));
    }
    if (op == BinaryOp::add && !left.is_address()) return advanced(right, left.integer);
    if (op == BinaryOp::add && !right.is_address()) return advanced(left, right.integer);
    if (op == BinaryOp::subtract && !right.is_address()) return advanced(left, -right.integer);
    if (op != BinaryOp::equal && op != BinaryOp::not_equal) return {};

    const auto is_null = [](const Constant& each) { return !each.is_address() && !each.integer; };
    const bool are_distinct_objects = folding_ == Folding::required && left.symbol &&
                                      right.symbol && !left.integer && !right.integer;
    if (may_be_null(left) || may_be_null(right)) return {};
    if (!is_null(left) && !is_null(right) && !are_distinct_objects) return {};
    return Constant{op == BinaryOp::not_equal};
  }

  Result logical(const Logical& logical) {
    const auto left = truth(*logical.left);
    if (left) return integer(*left == logical.is_and ? truth(*logical.right) : left);
    if (logical.left->has_side_effects) return {};
    const auto right = truth(*logical.right);
    return right && *right != logical.is_and ? integer(right) : Result();
  }

  Result conditional(const Conditional& choice) {
    const Result condition = value(*choice.condition);
    const auto holds = truth(condition, choice.condition->type);
    if (!holds) return {};
    if (!*holds) return value(*choice.if_false);
    return choice.if_true ? value(*choice.if_true)
                          : convert(condition, choice.condition->type, choice.type);
  }

  Result statement(const StatementExpr& expr) {
    return expr.result && expr.block->statements.empty() ? value(*expr.result) : Result();
  }

  Result builtin(const BuiltinCall& call) {
    const auto arguments = call.arguments;
    switch (call.builtin) {
      case Builtin::expect: return arguments[1]->has_side_effects ? Result() : value(*arguments[0]);
      case Builtin::constant_p:
        if (folding_ != Folding::required) return {};
        return Constant{plain_integer(*arguments[0]).has_value()};
      case Builtin::strlen: return string_length(*arguments[0]);
      case Builtin::memcmp:
      case Builtin::strcmp:
      case Builtin::strncmp: return compare_bytes(call);
      default: break;
    }
    if (call.builtin < Builtin::byte_swap || call.builtin > Builtin::parity) return {};
    const auto x = plain_integer(*arguments[0]);
    const auto count = arguments.size() > 1 ? plain_integer(*arguments[1]) : 0;
    if (!x || !count) return {};
    const auto result = apply(call.builtin, *x, *count, arguments[0]->type);
    return result ? Constant{wrap(*result, call.type)} : Result();
  }

  // The known bytes from a pointer to the end of its object.
  struct Bytes {
    std::string_view known;  // zeros follow
    uint64_t size;
    unsigned char operator[](uint64_t at) const { return at < known.size() ? known[at] : 0; }
  };

  std::optional<Bytes> bytes_at(const Expr& pointer, ObjectImage& scratch) {
    const Result place = value(pointer);
    if (!place) return {};
    const auto data = contents(*place, scratch);
    if (!data || !data->relocations.empty() || place->integer > data->size) return {};
    const auto offset = static_cast<uint64_t>(place->integer);
    return Bytes{data->bytes.substr(std::min(offset, data->bytes.size())), data->size - offset};
  }

  Result string_length(const Expr& pointer) {
    const auto known = text(pointer);
    return known ? Constant{known->size()} : Result();
  }

  Result compare_bytes(const BuiltinCall& call) {
    ObjectImage scratch[] = {ObjectImage(target_.big_endian), ObjectImage(target_.big_endian)};
    const auto a = bytes_at(*call.arguments[0], scratch[0]);
    const auto b = bytes_at(*call.arguments[1], scratch[1]);
    const auto limit = call.arguments.size() > 2 ? plain_integer(*call.arguments[2]) : UINT64_MAX;
    if (!a || !b || !limit) return {};
    for (uint64_t at = 0; at < *limit; ++at) {
      if (at >= a->size || at >= b->size || at > ObjectImage::max_size) return {};
      if ((*a)[at] != (*b)[at]) return Constant{static_cast<UInt128>((*a)[at] < (*b)[at] ? -1 : 1)};
      if ((*a)[at] == 0 && call.builtin != Builtin::memcmp) break;
    }
    return Constant{};
  }

  const target::Target& target_;
  Folding folding_;
  unsigned automatic_reads_ = 0;
  uint64_t extra_depth_ = 0;
};

}  // namespace

std::optional<Constant> evaluate(const Expr& expr, const target::Target& target, Folding folding) {
  const Result result = Evaluator(target, folding).value(expr);
  const Variable* variable = result && result->symbol ? result->symbol->as<Variable>() : nullptr;
  return variable && variable->storage != Storage::static_ ? Result() : result;
}

std::optional<UInt128> evaluate_integer(const Expr& expr, const target::Target& target,
                                        Folding folding) {
  const Result result = evaluate(expr, target, folding);
  if (!result || result->is_address() || expr.type->is_floating()) return {};
  return result->integer;
}

std::optional<std::string> evaluate_text(const Expr& pointer, const target::Target& target) {
  return Evaluator(target, Folding::optional).text(pointer);
}

const Expr* evaluate_initializer(const Initializer& initializer, const target::Target& target,
                                 ObjectImage& image) {
  return Evaluator(target, Folding::required).initialize(initializer, image);
}

}  // namespace osmia::syntax
