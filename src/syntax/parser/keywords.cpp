#include "syntax/parser/keywords.h"

namespace osmia::syntax {
namespace {

enum class Dialects : uint8_t { all, gnu, c99, c23, gnu_or_c99, gnu_or_c23 };

struct Spelling {
  std::string_view text;
  Keyword keyword;
  Dialects dialects = Dialects::all;

  bool is_in(const lex::Language& language) const {
    const bool is_c99 = language.standard >= lex::Standard::c99;
    const bool is_c23 = language.standard >= lex::Standard::c23;
    switch (dialects) {
      case Dialects::gnu: return language.gnu;
      case Dialects::c99: return is_c99;
      case Dialects::c23: return is_c23;
      case Dialects::gnu_or_c99: return language.gnu || is_c99;
      case Dialects::gnu_or_c23: return language.gnu || is_c23;
      default: return true;
    }
  }
};

constexpr Spelling spellings[] = {
    {"void", Keyword::void_},
    {"_Bool", Keyword::bool_},
    {"bool", Keyword::bool_, Dialects::c23},
    {"char", Keyword::char_},
    {"short", Keyword::short_},
    {"int", Keyword::int_},
    {"long", Keyword::long_},
    {"signed", Keyword::signed_},
    {"__signed", Keyword::signed_},
    {"__signed__", Keyword::signed_},
    {"unsigned", Keyword::unsigned_},
    {"__int128", Keyword::int128},
    {"float", Keyword::float_},
    {"double", Keyword::double_},
    {"_Complex", Keyword::complex},
    {"__complex", Keyword::complex},
    {"__complex__", Keyword::complex},
    {"struct", Keyword::struct_},
    {"union", Keyword::union_},
    {"enum", Keyword::enum_},
    {"typeof", Keyword::typeof_, Dialects::gnu_or_c23},
    {"__typeof", Keyword::typeof_},
    {"__typeof__", Keyword::typeof_},
    {"typeof_unqual", Keyword::typeof_unqual_, Dialects::c23},
    {"__typeof_unqual", Keyword::typeof_unqual_},
    {"__typeof_unqual__", Keyword::typeof_unqual_},
    {"__auto_type", Keyword::auto_type},
    {"_BitInt", Keyword::bit_int},
    {"_ExtInt", Keyword::bit_int},
    {"_Float16", Keyword::unsupported_type},
    {"__fp16", Keyword::unsupported_type},
    {"__bf16", Keyword::unsupported_type},
    {"__float128", Keyword::unsupported_type},
    {"_Decimal32", Keyword::unsupported_type},
    {"_Decimal64", Keyword::unsupported_type},
    {"_Decimal128", Keyword::unsupported_type},
    {"_Imaginary", Keyword::unsupported_type},
    {"const", Keyword::const_},
    {"__const", Keyword::const_},
    {"__const__", Keyword::const_},
    {"volatile", Keyword::volatile_},
    {"__volatile", Keyword::volatile_},
    {"__volatile__", Keyword::volatile_},
    {"restrict", Keyword::restrict_, Dialects::c99},
    {"__restrict", Keyword::restrict_},
    {"__restrict__", Keyword::restrict_},
    {"_Atomic", Keyword::atomic},
    {"_Nonnull", Keyword::nullability},
    {"_Nullable", Keyword::nullability},
    {"_Nullable_result", Keyword::nullability},
    {"_Null_unspecified", Keyword::nullability},
    {"__attribute", Keyword::attribute},
    {"__attribute__", Keyword::attribute},
    {"_Alignas", Keyword::alignas_},
    {"alignas", Keyword::alignas_, Dialects::c23},
    {"typedef", Keyword::typedef_},
    {"extern", Keyword::extern_},
    {"static", Keyword::static_},
    {"auto", Keyword::auto_},
    {"register", Keyword::register_},
    {"_Thread_local", Keyword::thread_local_},
    {"__thread", Keyword::thread_local_},
    {"thread_local", Keyword::thread_local_, Dialects::c23},
    {"constexpr", Keyword::constexpr_, Dialects::c23},
    {"inline", Keyword::inline_, Dialects::gnu_or_c99},
    {"__inline", Keyword::inline_},
    {"__inline__", Keyword::inline_},
    {"_Noreturn", Keyword::noreturn},
    {"_Static_assert", Keyword::static_assert_},
    {"static_assert", Keyword::static_assert_, Dialects::c23},
    {"__extension__", Keyword::extension},
    {"asm", Keyword::asm_, Dialects::gnu},
    {"__asm", Keyword::asm_},
    {"__asm__", Keyword::asm_},
    {"__label__", Keyword::label},
    {"if", Keyword::if_},
    {"else", Keyword::else_},
    {"switch", Keyword::switch_},
    {"case", Keyword::case_},
    {"default", Keyword::default_},
    {"while", Keyword::while_},
    {"do", Keyword::do_},
    {"for", Keyword::for_},
    {"goto", Keyword::goto_},
    {"continue", Keyword::continue_},
    {"break", Keyword::break_},
    {"return", Keyword::return_},
    {"sizeof", Keyword::sizeof_},
    {"_Alignof", Keyword::alignof_},
    {"__alignof", Keyword::alignof_},
    {"__alignof__", Keyword::alignof_},
    {"alignof", Keyword::alignof_, Dialects::c23},
    {"_Countof", Keyword::countof},
    {"_Generic", Keyword::generic},
    {"true", Keyword::true_, Dialects::c23},
    {"false", Keyword::false_, Dialects::c23},
    {"nullptr", Keyword::nullptr_, Dialects::c23},
    {"__func__", Keyword::function_name},
    {"__FUNCTION__", Keyword::function_name},
    {"__PRETTY_FUNCTION__", Keyword::function_name},
    {"__real", Keyword::complex_part},
    {"__real__", Keyword::complex_part},
    {"__imag", Keyword::complex_part},
    {"__imag__", Keyword::complex_part},
    {"__builtin_choose_expr", Keyword::choose_expr},
    {"__builtin_bit_cast", Keyword::bit_cast},
    {"__builtin_offsetof", Keyword::offsetof_},
    {"__builtin_types_compatible_p", Keyword::types_compatible_p},
    {"__builtin_va_arg", Keyword::va_arg_},
};

}  // namespace

void register_keywords(NameTable& names, const lex::Language& language) {
  for (const Spelling& spelling : spellings) {
    if (spelling.is_in(language))
      names.intern(spelling.text)->keyword = static_cast<uint16_t>(spelling.keyword);
  }
}

Keyword keyword_with_spelling(std::string_view text, const lex::Language& language) {
  for (const Spelling& spelling : spellings) {
    if (spelling.text == text && spelling.is_in(language)) return spelling.keyword;
  }
  return Keyword::none;
}

}  // namespace osmia::syntax
