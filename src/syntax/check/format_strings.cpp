#include "syntax/check/format_strings.h"

#include "support/text.h"
#include "syntax/check/conversions.h"
#include "syntax/check/function_builder.h"

namespace osmia::syntax {

using types::IntegerKind;

namespace {

constexpr Warning<TypeName, TypeName> mismatch{
    "format", "format specifies type {} but the argument has type {}"};
constexpr Warning<> too_few{"format-insufficient-args", "more '%' conversions than data arguments"};
constexpr Warning<> incomplete{"format", "incomplete format specifier"};
constexpr Warning<char> invalid{"format-invalid-specifier", "invalid conversion specifier '{}'"};
constexpr Warning<> not_literal{"format-security",
                                "format string is not a string literal (potentially insecure)"};
constexpr Warning<> too_many{"format-extra-args", "data argument not used by format string"};

void skip_any(std::string_view& text, std::string_view set) {
  text.remove_prefix(std::min(text.find_first_not_of(set), text.size()));
}

class FormatChecker {
 public:
  FormatChecker(Context& context, Location at, Arguments arguments)
      : context_(context), location_(at), arguments_(arguments) {}

  void check(std::string_view text) {
    for (std::size_t percent; (percent = text.find('%')) != std::string_view::npos;) {
      text.remove_prefix(percent + 1);
      if (!consume_prefix(text, "%") && !check_conversion(text)) return;
    }
    if (!arguments_.empty()) context_.report(arguments_.front()->location, too_many);
  }

 private:
  // False if the rest cannot be judged.
  bool check_conversion(std::string_view& text) {
    skip_any(text, "-+ #0'");
    if (!check_amount(text) || (consume_prefix(text, ".") && !check_amount(text))) return false;
    const IntegerKind kind = read_length(text);
    if (text.empty()) {
      context_.report(location_, incomplete);
      return false;
    }
    const char conversion = text.front();
    text.remove_prefix(1);
    const auto is_among = [&](std::string_view set) {
      return set.find(conversion) != std::string_view::npos;
    };

    if (is_among("di")) return take(context_.integer_type(kind));
    if (is_among("ouxXb"))
      return take(context_.integer_type(static_cast<IntegerKind>(static_cast<int>(kind) + 1)));
    if (is_among("aAeEfFgG")) return take(context_.double_type);
    if (is_among("JMNQTVWYvy!&()/:;<=>?[]^_|~,\n")) context_.report(location_, invalid, conversion);
    if (kind != IntegerKind::int_) return false;
    if (conversion == 'c') return take(context_.int_type);
    if (conversion == 's') return take(context_.types.pointer_to(context_.char_type));
    return conversion == 'p' && take(context_.void_pointer_type);
  }

  bool check_amount(std::string_view& text) {
    const bool is_argument = consume_prefix(text, "*");
    skip_any(text, "0123456789");
    return !text.starts_with('$') && (!is_argument || take(context_.int_type));
  }

  static IntegerKind read_length(std::string_view& text) {
    if (consume_prefix(text, "ll") || consume_prefix(text, "q") || consume_prefix(text, "L")) {
      return IntegerKind::long_long;
    }
    for (const std::string_view prefix : {"l", "z", "j", "t"}) {
      if (consume_prefix(text, prefix)) return IntegerKind::long_;
    }
    skip_any(text, "h");
    return IntegerKind::int_;
  }

  static bool matches(const Type* wanted, const Type* given) {
    if (wanted->is_floating()) return given->is_floating();
    if (wanted->is_integer()) {
      const auto rank = [](const Type* type) {
        return static_cast<int>(type->integer()->integer_kind()) / 2;
      };
      return given->is_integer() && rank(wanted) == rank(given);
    }
    if (!given->is_pointer()) return false;
    const Type* pointee = given->pointee();
    return wanted->pointee()->is_void() || pointee->is_void() ||
           (pointee->is_integer() && pointee->size() == 1);
  }

  bool take(const Type* wanted) {
    if (arguments_.empty()) {
      context_.report(location_, too_few);
      return false;
    }
    const Expr* argument = arguments_.front();
    arguments_ = arguments_.subspan(1);
    if (!matches(wanted, argument->type)) {
      context_.report(argument->location, mismatch, wanted, as_written(argument)->type);
    }
    return true;
  }

  Context& context_;
  Location location_;
  Arguments arguments_;
};

// That of a literal, or of a constant array such as libbpf's macros declare.
std::optional<std::string_view> known_text(const Expr* format) {
  if (!format->type->is_array() || format->type->array()->element()->size() != 1) return {};
  if (const auto* string = format->as<StringLiteral>()) return string->bytes;
  const Variable* variable = variable_of(format);
  if (!variable || !variable->is_set_by_string || !variable->type->qualifiers().is_const) return {};
  return variable->data ? variable->data->bytes
                        : variable->initializer->elements[0].value->to<StringLiteral>().bytes;
}

// A function that takes a format itself may pass it on.
bool is_plain_pointer(const Context& context, const Expr* format) {
  const Variable* variable = variable_of(format);
  return variable && variable->type->is_pointer() && !variable->type->qualifiers().is_const &&
         context.function && !context.function->function().rare->format_position;
}

}  // namespace

void check_format_string(Context& context, const Function& function, Arguments arguments) {
  const std::size_t position = function.rare->format_position;
  const std::size_t first = function.rare->format_arguments_position;
  if (first == 0 || position > arguments.size() || first - 1 > arguments.size()) return;
  const Expr* format = as_written(arguments[position - 1]);
  const Arguments rest = arguments.subspan(first - 1);
  if (const auto text = known_text(format)) {
    FormatChecker(context, format->location, rest).check(text->substr(0, text->find('\0')));
  } else if (rest.empty() && is_plain_pointer(context, format)) {
    context.report(format->location, not_literal);
  }
}

}  // namespace osmia::syntax
