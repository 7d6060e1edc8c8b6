// Every builtin function, with its signature and its checker.

#include "syntax/builtins/table.h"

#include <algorithm>

#include "support/name_table.h"
#include "syntax/builtins/builtins.h"

namespace osmia::syntax {
namespace {

template <class Enum>
constexpr uint8_t of(Enum variant, uint8_t flags = 0) {
  return static_cast<uint8_t>(variant) | flags;
}

template <class Enum = Builtin>
constexpr BuiltinInfo library(std::string_view name, std::string_view signature,
                              BuiltinChecker check = check_library_call, Enum variant = {}) {
  return {name, signature, check, of(variant), true};
}

constexpr BuiltinInfo table[] = {
    // CO-RE
    {"__builtin_preserve_access_index", "??", check_preserve_access_index},
    {"__builtin_preserve_field_info", "u??", check_preserve_field_info},
    {"__builtin_preserve_type_info", "u??", check_preserve_type_info},
    {"__builtin_preserve_enum_value", "z??", check_preserve_enum_value},
    {"__builtin_btf_type_id", "z??", check_btf_type_id},

    // Hints and questions
    {"__builtin_expect", "lll", check_expect},
    {"__builtin_expect_with_probability", "llld", check_expect},
    {"__builtin_unpredictable", "ll", check_hint},
    {"__builtin_assume_aligned", "pPz.", check_hint},
    {"__builtin_prefetch", "v?.", check_hint},
    {"__builtin_assume", "v?", check_assume},
    {"__builtin_assume_separate_storage", "vPP", check_hint},
    {"__builtin_assume_dereferenceable", "vPz", check_hint},
    {"__builtin_annotation", "??S", check_identity},
    {"__builtin_launder", "??", check_identity},
    {"__builtin_addressof", "??", check_address_of},
    {"__builtin_nontemporal_load", "??", check_nontemporal},
    {"__builtin_nontemporal_store", "v??", check_nontemporal},
    {"__builtin_constant_p", "i?", check_constant_p},
    {"__builtin_classify_type", "i?", check_classify_type},
    {"__builtin_object_size", "z??", check_object_size},
    {"__builtin_dynamic_object_size", "z??", check_object_size},
    {"__builtin_trap", "v", check_plain, of(Builtin::trap)},
    {"__builtin_debugtrap", "v", check_plain, of(Builtin::trap)},
    {"__builtin_verbose_trap", "vSS", check_verbose_trap},
    {"__builtin_unreachable", "v", check_plain, of(Builtin::unreachable)},
    {"__builtin_LINE", "u", check_place_query, of(PlaceQuery::line)},
    {"__builtin_COLUMN", "u", check_place_query, of(PlaceQuery::column)},
    {"__builtin_FILE", "S", check_place_query, of(PlaceQuery::file)},
    {"__builtin_FILE_NAME", "S", check_place_query, of(PlaceQuery::file_name)},
    {"__builtin_FUNCTION", "S", check_place_query, of(PlaceQuery::function)},

    // Integers
    {"__builtin_bswap16", "hh", check_plain, of(Builtin::byte_swap)},
    {"__builtin_bswap32", "uu", check_plain, of(Builtin::byte_swap)},
    {"__builtin_bswap64", "zz", check_plain, of(Builtin::byte_swap)},
    {"__builtin_bitreverse8", "cc", check_plain, of(Builtin::bit_reverse)},
    {"__builtin_bitreverse16", "hh", check_plain, of(Builtin::bit_reverse)},
    {"__builtin_bitreverse32", "uu", check_plain, of(Builtin::bit_reverse)},
    {"__builtin_bitreverse64", "zz", check_plain, of(Builtin::bit_reverse)},
    {"__builtin_rotateleft8", "ccc", check_plain, of(Builtin::rotate_left)},
    {"__builtin_rotateleft16", "hhh", check_plain, of(Builtin::rotate_left)},
    {"__builtin_rotateleft32", "uuu", check_plain, of(Builtin::rotate_left)},
    {"__builtin_rotateleft64", "zzz", check_plain, of(Builtin::rotate_left)},
    {"__builtin_rotateright8", "ccc", check_plain, of(Builtin::rotate_right)},
    {"__builtin_rotateright16", "hhh", check_plain, of(Builtin::rotate_right)},
    {"__builtin_rotateright32", "uuu", check_plain, of(Builtin::rotate_right)},
    {"__builtin_rotateright64", "zzz", check_plain, of(Builtin::rotate_right)},
    {"__builtin_clz", "iu", check_plain, of(Builtin::count_leading_zeros)},
    {"__builtin_clzl", "iz", check_plain, of(Builtin::count_leading_zeros)},
    {"__builtin_clzll", "iZ", check_plain, of(Builtin::count_leading_zeros)},
    {"__builtin_clzs", "ih", check_plain, of(Builtin::count_leading_zeros)},
    {"__builtin_ctz", "iu", check_plain, of(Builtin::count_trailing_zeros)},
    {"__builtin_ctzl", "iz", check_plain, of(Builtin::count_trailing_zeros)},
    {"__builtin_ctzll", "iZ", check_plain, of(Builtin::count_trailing_zeros)},
    {"__builtin_ctzs", "ih", check_plain, of(Builtin::count_trailing_zeros)},
    {"__builtin_popcount", "iu", check_plain, of(Builtin::population_count)},
    {"__builtin_popcountl", "iz", check_plain, of(Builtin::population_count)},
    {"__builtin_popcountll", "iZ", check_plain, of(Builtin::population_count)},
    {"__builtin_parity", "iu", check_plain, of(Builtin::parity)},
    {"__builtin_parityl", "iz", check_plain, of(Builtin::parity)},
    {"__builtin_parityll", "iZ", check_plain, of(Builtin::parity)},
    {"__builtin_ffs", "ii", check_plain, of(Builtin::find_first_set)},
    {"__builtin_ffsl", "il", check_plain, of(Builtin::find_first_set)},
    {"__builtin_ffsll", "iL", check_plain, of(Builtin::find_first_set)},
    {"__builtin_clrsb", "ii", check_plain, of(Builtin::count_sign_bits)},
    {"__builtin_clrsbl", "il", check_plain, of(Builtin::count_sign_bits)},
    {"__builtin_clrsbll", "iL", check_plain, of(Builtin::count_sign_bits)},
    {"__builtin_clzg", "i?.", check_generic_bits, of(Builtin::count_leading_zeros)},
    {"__builtin_ctzg", "i?.", check_generic_bits, of(Builtin::count_trailing_zeros)},
    {"__builtin_popcountg", "i?", check_generic_bits, of(Builtin::population_count)},
    {"__builtin_bswapg", "??", check_any_width, of(Builtin::byte_swap)},
    {"__builtin_elementwise_bitreverse", "??", check_any_width, of(Builtin::bit_reverse)},
    {"__builtin_elementwise_popcount", "??", check_any_width, of(Builtin::population_count)},
    {"__builtin_elementwise_abs", "??", check_any_width, of(Builtin::absolute)},
    {"__builtin_elementwise_min", "???", check_extreme, of(BinaryOp::less)},
    {"__builtin_elementwise_max", "???", check_extreme, of(BinaryOp::greater)},
    {"__builtin_elementwise_add_sat", "???", check_saturating, of(BinaryOp::add)},
    {"__builtin_elementwise_sub_sat", "???", check_saturating, of(BinaryOp::subtract)},
    {"__builtin_align_up", "???", check_alignment, of(Rounding::up)},
    {"__builtin_align_down", "???", check_alignment, of(Rounding::down)},
    {"__builtin_is_aligned", "b??", check_alignment, of(Rounding::test)},
    {"__builtin_addcb", "cccc?", check_carry, of(BinaryOp::add)},
    {"__builtin_addcs", "hhhh?", check_carry, of(BinaryOp::add)},
    {"__builtin_addc", "uuuu?", check_carry, of(BinaryOp::add)},
    {"__builtin_addcl", "zzzz?", check_carry, of(BinaryOp::add)},
    {"__builtin_addcll", "ZZZZ?", check_carry, of(BinaryOp::add)},
    {"__builtin_subcb", "cccc?", check_carry, of(BinaryOp::subtract)},
    {"__builtin_subcs", "hhhh?", check_carry, of(BinaryOp::subtract)},
    {"__builtin_subc", "uuuu?", check_carry, of(BinaryOp::subtract)},
    {"__builtin_subcl", "zzzz?", check_carry, of(BinaryOp::subtract)},
    {"__builtin_subcll", "ZZZZ?", check_carry, of(BinaryOp::subtract)},
    library("__builtin_abs", "ii", check_plain, Builtin::absolute),
    library("__builtin_labs", "ll", check_plain, Builtin::absolute),
    library("__builtin_llabs", "LL", check_plain, Builtin::absolute),
    {"__builtin_add_overflow", "b???", check_overflow, of(Builtin::add_overflow)},
    {"__builtin_sadd_overflow", "bii?", check_overflow, of(Builtin::add_overflow)},
    {"__builtin_saddl_overflow", "bll?", check_overflow, of(Builtin::add_overflow)},
    {"__builtin_saddll_overflow", "bLL?", check_overflow, of(Builtin::add_overflow)},
    {"__builtin_uadd_overflow", "buu?", check_overflow, of(Builtin::add_overflow)},
    {"__builtin_uaddl_overflow", "bzz?", check_overflow, of(Builtin::add_overflow)},
    {"__builtin_uaddll_overflow", "bZZ?", check_overflow, of(Builtin::add_overflow)},
    {"__builtin_sub_overflow", "b???", check_overflow, of(Builtin::subtract_overflow)},
    {"__builtin_ssub_overflow", "bii?", check_overflow, of(Builtin::subtract_overflow)},
    {"__builtin_ssubl_overflow", "bll?", check_overflow, of(Builtin::subtract_overflow)},
    {"__builtin_ssubll_overflow", "bLL?", check_overflow, of(Builtin::subtract_overflow)},
    {"__builtin_usub_overflow", "buu?", check_overflow, of(Builtin::subtract_overflow)},
    {"__builtin_usubl_overflow", "bzz?", check_overflow, of(Builtin::subtract_overflow)},
    {"__builtin_usubll_overflow", "bZZ?", check_overflow, of(Builtin::subtract_overflow)},
    {"__builtin_mul_overflow", "b???", check_overflow, of(Builtin::multiply_overflow)},
    {"__builtin_smul_overflow", "bii?", check_overflow, of(Builtin::multiply_overflow)},
    {"__builtin_smull_overflow", "bll?", check_overflow, of(Builtin::multiply_overflow)},
    {"__builtin_smulll_overflow", "bLL?", check_overflow, of(Builtin::multiply_overflow)},
    {"__builtin_umul_overflow", "buu?", check_overflow, of(Builtin::multiply_overflow)},
    {"__builtin_umull_overflow", "bzz?", check_overflow, of(Builtin::multiply_overflow)},
    {"__builtin_umulll_overflow", "bZZ?", check_overflow, of(Builtin::multiply_overflow)},

    // Memory and strings
    library("__builtin_memcpy", "ppPz", check_memory, Builtin::memcpy),
    library("__builtin_memmove", "ppPz", check_memory, Builtin::memmove),
    library("__builtin_memset", "ppiz", check_memory, Builtin::memset),
    library("__builtin_memcmp", "iPPz", check_memory, Builtin::memcmp),
    library("__builtin_bcmp", "iPPz", check_memory, Builtin::memcmp),
    library("__builtin_strlen", "zS", check_memory, Builtin::strlen),
    library("__builtin_strcmp", "iSS", check_memory, Builtin::strcmp),
    library("__builtin_strncmp", "iSSz", check_memory, Builtin::strncmp),
    {"__builtin_memcpy_inline", "vpPz", check_memory, of(Builtin::memcpy)},
    {"__builtin_memset_inline", "vpiz", check_memory, of(Builtin::memset)},
    {"__builtin_bzero", "vpz", check_bzero},
    {"__builtin_bcopy", "vPpz", check_bcopy},
    {"__builtin___memcpy_chk", "ppPzz", check_fortified},
    {"__builtin___memmove_chk", "ppPzz", check_fortified},
    {"__builtin___memset_chk", "ppizz", check_fortified},
    library("__builtin_mempcpy", "ppPz", check_mempcpy),

    // Calls of library functions, unless the string is a constant
    library("__builtin_strcpy", "ssS", check_string_copy, Copy::gives_start),
    library("__builtin_stpcpy", "ssS", check_string_copy, Copy::gives_end),
    library("__builtin_strncpy", "ssSz", check_string_copy, Copy::gives_start),
    library("__builtin_strchr", "sSi", check_string_search, Search::first),
    library("__builtin_strrchr", "sSi", check_string_search, Search::last),
    library("__builtin_memchr", "pPiz", check_string_search, Search::byte),
    library("__builtin_strstr", "sSS", check_string_search, Search::text),

    // Calls of library functions
    library("__builtin_abort", "n"),
    library("__builtin_exit", "ni"),
    library("__builtin_malloc", "pz"),
    library("__builtin_calloc", "pzz"),
    library("__builtin_realloc", "ppz"),
    library("__builtin_free", "vp"),
    library("__builtin_strcat", "ssS"),
    library("__builtin_strncat", "ssSz"),
    library("__builtin_strspn", "zSS"),
    library("__builtin_strcspn", "zSS"),
    library("__builtin_strpbrk", "sSS"),
    library("__builtin_strdup", "sS"),
    library("__builtin_printf", "iS."),
    library("__builtin_sprintf", "isS."),
    library("__builtin_snprintf", "iszS."),
    library("__builtin_puts", "iS"),
    library("__builtin_putchar", "ii"),

    // Floating point, for constants
    {"__builtin_inf", "d", check_float_query, of(FloatQuery::infinity)},
    {"__builtin_inff", "f", check_float_query, of(FloatQuery::infinity)},
    {"__builtin_infl", "D", check_float_query, of(FloatQuery::infinity)},
    {"__builtin_huge_val", "d", check_float_query, of(FloatQuery::infinity)},
    {"__builtin_huge_valf", "f", check_float_query, of(FloatQuery::infinity)},
    {"__builtin_huge_vall", "D", check_float_query, of(FloatQuery::infinity)},
    {"__builtin_nan", "dS", check_float_query, of(FloatQuery::nan)},
    {"__builtin_nanf", "fS", check_float_query, of(FloatQuery::nan)},
    {"__builtin_nanl", "DS", check_float_query, of(FloatQuery::nan)},
    {"__builtin_fabs", "dd", check_float_query, of(FloatQuery::absolute)},
    {"__builtin_fabsf", "ff", check_float_query, of(FloatQuery::absolute)},
    {"__builtin_fabsl", "DD", check_float_query, of(FloatQuery::absolute)},
    {"__builtin_isnan", "id", check_float_query, of(FloatQuery::is_nan)},
    {"__builtin_isinf", "id", check_float_query, of(FloatQuery::is_infinite)},
    {"__builtin_isfinite", "id", check_float_query, of(FloatQuery::is_finite)},
    {"__builtin_signbit", "id", check_float_query, of(FloatQuery::sign_bit)},

    // What BPF cannot do
    {"__builtin_alloca", "pz", check_unsupported},
    {"__builtin_frame_address", "pu", check_unsupported},
    {"__builtin_return_address", "pu", check_unsupported},
    {"__builtin_va_start", "v?.", check_unsupported},
    {"__builtin_c23_va_start", "v?.", check_unsupported},
    {"__builtin_va_copy", "v??", check_unsupported},
    {"__builtin_va_end", "v?", check_hint},

    // Atomics
    {"__sync_fetch_and_add", "???.", check_sync, of(AtomicOp::add)},
    {"__sync_add_and_fetch", "???.", check_sync, of(AtomicOp::add, atomic_yields_new_value)},
    {"__sync_fetch_and_sub", "???.", check_sync, of(AtomicOp::subtract)},
    {"__sync_sub_and_fetch", "???.", check_sync, of(AtomicOp::subtract, atomic_yields_new_value)},
    {"__sync_fetch_and_and", "???.", check_sync, of(AtomicOp::bit_and)},
    {"__sync_and_and_fetch", "???.", check_sync, of(AtomicOp::bit_and, atomic_yields_new_value)},
    {"__sync_fetch_and_or", "???.", check_sync, of(AtomicOp::bit_or)},
    {"__sync_or_and_fetch", "???.", check_sync, of(AtomicOp::bit_or, atomic_yields_new_value)},
    {"__sync_fetch_and_xor", "???.", check_sync, of(AtomicOp::bit_xor)},
    {"__sync_xor_and_fetch", "???.", check_sync, of(AtomicOp::bit_xor, atomic_yields_new_value)},
    {"__sync_fetch_and_nand", "???.", check_sync, of(AtomicOp::nand)},
    {"__sync_nand_and_fetch", "???.", check_sync, of(AtomicOp::nand, atomic_yields_new_value)},
    {"__sync_val_compare_and_swap", "????.", check_sync, of(AtomicOp::compare_and_swap)},
    {"__sync_bool_compare_and_swap", "????.", check_sync, of(AtomicOp::compare_and_swap_test)},
    {"__sync_lock_test_and_set", "???.", check_sync, of(AtomicOp::exchange)},
    {"__sync_swap", "???.", check_sync, of(AtomicOp::exchange)},
    {"__sync_lock_release", "??.", check_sync, of(AtomicOp::store)},
    {"__sync_synchronize", "v", check_fence, of(AtomicOp::fence)},
    {"__atomic_fetch_add", "???i", check_atomic, of(AtomicOp::add)},
    {"__atomic_add_fetch", "???i", check_atomic, of(AtomicOp::add, atomic_yields_new_value)},
    {"__c11_atomic_fetch_add", "???i", check_atomic, of(AtomicOp::add)},
    {"__atomic_fetch_sub", "???i", check_atomic, of(AtomicOp::subtract)},
    {"__atomic_sub_fetch", "???i", check_atomic, of(AtomicOp::subtract, atomic_yields_new_value)},
    {"__c11_atomic_fetch_sub", "???i", check_atomic, of(AtomicOp::subtract)},
    {"__atomic_fetch_and", "???i", check_atomic, of(AtomicOp::bit_and)},
    {"__atomic_and_fetch", "???i", check_atomic, of(AtomicOp::bit_and, atomic_yields_new_value)},
    {"__c11_atomic_fetch_and", "???i", check_atomic, of(AtomicOp::bit_and)},
    {"__atomic_fetch_or", "???i", check_atomic, of(AtomicOp::bit_or)},
    {"__atomic_or_fetch", "???i", check_atomic, of(AtomicOp::bit_or, atomic_yields_new_value)},
    {"__c11_atomic_fetch_or", "???i", check_atomic, of(AtomicOp::bit_or)},
    {"__atomic_fetch_xor", "???i", check_atomic, of(AtomicOp::bit_xor)},
    {"__atomic_xor_fetch", "???i", check_atomic, of(AtomicOp::bit_xor, atomic_yields_new_value)},
    {"__c11_atomic_fetch_xor", "???i", check_atomic, of(AtomicOp::bit_xor)},
    {"__atomic_fetch_nand", "???i", check_atomic, of(AtomicOp::nand)},
    {"__atomic_nand_fetch", "???i", check_atomic, of(AtomicOp::nand, atomic_yields_new_value)},
    {"__c11_atomic_fetch_nand", "???i", check_atomic, of(AtomicOp::nand)},
    {"__atomic_fetch_min", "???i", check_atomic, of(AtomicOp::minimum)},
    {"__atomic_min_fetch", "???i", check_atomic, of(AtomicOp::minimum, atomic_yields_new_value)},
    {"__c11_atomic_fetch_min", "???i", check_atomic, of(AtomicOp::minimum)},
    {"__atomic_fetch_max", "???i", check_atomic, of(AtomicOp::maximum)},
    {"__atomic_max_fetch", "???i", check_atomic, of(AtomicOp::maximum, atomic_yields_new_value)},
    {"__c11_atomic_fetch_max", "???i", check_atomic, of(AtomicOp::maximum)},
    {"__atomic_load_n", "??i", check_atomic, of(AtomicOp::load)},
    {"__atomic_load", "???i", check_atomic, of(AtomicOp::load, atomic_through_pointers)},
    {"__c11_atomic_load", "??i", check_atomic, of(AtomicOp::load)},
    {"__atomic_store_n", "???i", check_atomic, of(AtomicOp::store)},
    {"__atomic_store", "???i", check_atomic, of(AtomicOp::store, atomic_through_pointers)},
    {"__c11_atomic_store", "???i", check_atomic, of(AtomicOp::store)},
    {"__atomic_exchange_n", "???i", check_atomic, of(AtomicOp::exchange)},
    {"__atomic_exchange", "????i", check_atomic, of(AtomicOp::exchange, atomic_through_pointers)},
    {"__c11_atomic_exchange", "???i", check_atomic, of(AtomicOp::exchange)},
    {"__atomic_compare_exchange_n", "????bii", check_atomic, of(AtomicOp::compare_exchange)},
    {"__atomic_compare_exchange", "????bii", check_atomic,
     of(AtomicOp::compare_exchange, atomic_through_pointers)},
    {"__c11_atomic_compare_exchange_strong", "????ii", check_atomic,
     of(AtomicOp::compare_exchange)},
    {"__c11_atomic_compare_exchange_weak", "????ii", check_atomic, of(AtomicOp::compare_exchange)},
    {"__atomic_test_and_set", "b?i", check_atomic_flag, of(AtomicOp::exchange)},
    {"__atomic_clear", "v?i", check_atomic_flag, of(AtomicOp::store)},
    {"__c11_atomic_init", "v??", check_atomic_init},
    {"__atomic_thread_fence", "vi", check_fence, of(AtomicOp::fence)},
    {"__atomic_signal_fence", "vi", check_fence, of(AtomicOp::signal_fence)},
    {"__c11_atomic_thread_fence", "vi", check_fence, of(AtomicOp::fence)},
    {"__c11_atomic_signal_fence", "vi", check_fence, of(AtomicOp::signal_fence)},
    {"__atomic_always_lock_free", "bz?", check_lock_free},
    {"__atomic_is_lock_free", "bz?", check_lock_free},
    {"__c11_atomic_is_lock_free", "bz", check_lock_free},
};

constexpr std::string_view prefix = "__builtin_";

}  // namespace

void register_builtins(NameTable& names) {
  uint16_t number = first_builtin;
  for (const BuiltinInfo& info : table) {
    names.intern(info.name)->keyword = number;
    if (info.is_library) names.intern(info.name.substr(prefix.size()))->keyword = number;
    ++number;
  }
}

const BuiltinInfo* find_builtin(Name name) {
  return name->keyword >= first_builtin ? &table[name->keyword - first_builtin] : nullptr;
}

bool is_builtin(Name name) { return find_builtin(name) && name.text().starts_with("__"); }

bool is_builtin_spelling(std::string_view name) {
  return std::any_of(std::begin(table), std::end(table), [&](const BuiltinInfo& info) {
    return info.name == name || (info.is_library && info.name.substr(prefix.size()) == name);
  });
}

const Type* type_of_letter(Context& context, char letter) {
  using types::FloatingKind;
  using types::IntegerKind;
  const auto pointer_to_const = [&](const Type* type) {
    return context.types.pointer_to(context.types.qualified(type, {.is_const = true}));
  };
  switch (letter) {
    case 'b': return context.bool_type;
    case 'i': return context.int_type;
    case 'l': return context.long_type;
    case 'L': return context.integer_type(IntegerKind::long_long);
    case 'c': return context.integer_type(IntegerKind::unsigned_char);
    case 'h': return context.integer_type(IntegerKind::unsigned_short);
    case 'u': return context.unsigned_type;
    case 'z': return context.size_type;
    case 'Z': return context.integer_type(IntegerKind::unsigned_long_long);
    case 'f': return context.types.floating(FloatingKind::float_);
    case 'd': return context.double_type;
    case 'D': return context.types.floating(FloatingKind::long_double);
    case 'p': return context.void_pointer_type;
    case 'P': return pointer_to_const(context.void_type);
    case 's': return context.types.pointer_to(context.char_type);
    case 'S': return pointer_to_const(context.char_type);
    default: return context.void_type;
  }
}

}  // namespace osmia::syntax
