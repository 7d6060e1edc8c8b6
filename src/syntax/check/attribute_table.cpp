// Every attribute that is known, with its arguments and what it may be written on.

#include <algorithm>

#include "syntax/check/attributes.h"

namespace osmia::syntax {
namespace {

using Kind = AttributeKind;
using enum AttributeInfo::Arguments;
using namespace subject;

constexpr uint8_t gnu = AttributeInfo::in_gnu_scope;
constexpr uint8_t clang = AttributeInfo::in_clang_scope;
constexpr uint8_t strict = AttributeInfo::is_strict;
constexpr uint8_t standard = AttributeInfo::is_only_standard;

constexpr AttributeInfo hint(std::string_view name, uint8_t flags) {
  return {name, Kind::hint, flags, skipped};
}
constexpr AttributeInfo unsupported(std::string_view name, uint8_t flags) {
  return {name, Kind::unsupported, flags, skipped};
}

constexpr AttributeInfo table[] = {
    {"_Noreturn", Kind::noreturn, standard, none, function, 202202},
    hint("acquire_capability", clang),
    hint("acquire_shared_capability", clang),
    hint("acquired_after", clang),
    hint("acquired_before", clang),
    {"address_space", Kind::address_space, clang, integer},
    {"alias", Kind::alias, gnu | strict, string, symbol},
    hint("align_value", 0),
    {"aligned", Kind::aligned, gnu, optional_integer, declaration},
    hint("alloc_align", gnu),
    hint("alloc_size", gnu),
    {"always_inline", Kind::always_inline, gnu | clang, none, function | statement},
    hint("analyzer_noreturn", 0),
    hint("annotate", clang),
    hint("argument_with_type_tag", clang),
    hint("artificial", gnu),
    hint("assert_capability", clang),
    hint("assert_exclusive_lock", 0),
    hint("assert_shared_capability", clang),
    hint("assert_shared_lock", 0),
    hint("assume", gnu | clang),
    hint("assume_aligned", gnu),
    hint("availability", clang),
    {"bpf_fastcall", Kind::bpf_fastcall, clang, none, function | variable | typedef_ | member},
    {"btf_decl_tag", Kind::btf_decl_tag, clang | strict, string,
     function | variable | member | record | typedef_},
    {"btf_type_tag", Kind::btf_type_tag, clang, string},
    hint("callback", clang),
    hint("called_once", clang),
    hint("capability", clang),
    hint("cdecl", gnu),
    hint("cfi_unchecked_callee", clang),
    {"cleanup", Kind::cleanup, gnu, identifier, automatic_variable},
    hint("code_align", clang),
    {"cold", Kind::cold, gnu, none, function | label},
    hint("common", gnu),
    {"const", Kind::const_, gnu, none, declaration},
    unsupported("constructor", gnu),
    hint("convergent", clang),
    hint("counted_by", clang),
    hint("counted_by_or_null", clang),
    {"deprecated", Kind::deprecated, gnu, optional_strings, declaration, 201904},
    unsupported("destructor", gnu),
    hint("diagnose_as_builtin", clang),
    hint("diagnose_if", 0),
    hint("disable_sanitizer_instrumentation", clang),
    hint("disable_tail_calls", clang),
    unsupported("enable_if", 0),
    hint("enum_extensibility", clang),
    {"error", Kind::error, gnu | strict, string, function},
    hint("exclusive_lock_function", 0),
    hint("exclusive_locks_required", 0),
    hint("exclusive_trylock_function", 0),
    {"ext_vector_type", Kind::ext_vector_type, clang, integer},
    {"fallthrough", Kind::fallthrough, gnu | strict, none, statement, 201910},
    hint("flag_enum", gnu | clang),
    {"flatten", Kind::flatten, gnu | strict, none, function},
    {"format", Kind::format, gnu, AttributeInfo::Arguments::format, declaration},
    hint("format_arg", gnu),
    hint("format_matches", clang),
    hint("gcc_struct", gnu),
    {"gnu_inline", Kind::gnu_inline, gnu, none, function},
    hint("guarded_by", clang),
    hint("guarded_var", clang),
    hint("hot", gnu),
    unsupported("ifunc", gnu),
    {"internal_linkage", Kind::internal_linkage, clang, none, symbol},
    hint("leaf", gnu),
    hint("lifetimebound", clang),
    hint("likely", clang),
    hint("loader_uninitialized", clang),
    hint("lock_returned", clang),
    hint("lockable", 0),
    hint("locks_excluded", clang),
    hint("malloc", gnu),
    hint("may_alias", gnu),
    {"maybe_unused", Kind::unused, standard, none, declaration, 202106},
    hint("minsize", clang),
    {"mode", Kind::mode, gnu, identifier},
    unsupported("ms_struct", gnu),
    hint("musttail", clang),
    {"naked", Kind::naked, gnu, none, function},
    hint("no_address_safety_analysis", gnu),
    {"no_builtin", Kind::no_builtin, clang, skipped, function},
    hint("no_instrument_function", gnu),
    hint("no_profile_instrument_function", gnu),
    hint("no_randomize_layout", gnu),
    hint("no_sanitize", gnu | clang),
    hint("no_sanitize_address", gnu),
    hint("no_sanitize_memory", clang),
    hint("no_sanitize_thread", gnu),
    hint("no_speculative_load_hardening", clang),
    hint("no_split_stack", gnu),
    hint("no_stack_protector", gnu | clang),
    hint("no_thread_safety_analysis", clang),
    hint("nocommon", gnu),
    {"nodebug", Kind::nodebug, gnu, none, function | variable | typedef_},
    hint("noderef", clang),
    {"nodiscard", Kind::warn_unused_result, standard, optional_strings, declaration, 202003},
    {"noduplicate", Kind::nomerge, clang, none, function},
    hint("noescape", clang),
    {"noinline", Kind::noinline, gnu | clang, none, function | statement},
    {"nomerge", Kind::nomerge, clang | strict, none, function | variable | statement},
    hint("nonallocating", clang),
    hint("nonblocking", clang),
    hint("nonnull", gnu),
    hint("nonstring", gnu),
    {"noreturn", Kind::noreturn, gnu, none, declaration, 202202},
    hint("not_tail_called", clang),
    hint("nothrow", gnu),
    hint("nouwtable", clang),
    {"optnone", Kind::optnone, clang, none, function},
    {"overloadable", Kind::overloadable, clang | strict, none, function},
    hint("ownership_holds", clang),
    hint("ownership_returns", clang),
    hint("ownership_takes", clang),
    {"packed", Kind::packed, gnu, none, member | record | enumeration},
    unsupported("pass_dynamic_object_size", clang),
    unsupported("pass_object_size", clang),
    hint("pointer_with_type_tag", clang),
    hint("preferred_type", clang),
    {"preserve_access_index", Kind::preserve_access_index, clang | strict, none, record},
    {"preserve_static_offset", Kind::preserve_static_offset, clang | strict, none, record},
    hint("pt_guarded_by", clang),
    hint("pt_guarded_var", clang),
    {"pure", Kind::pure, gnu, none, declaration},
    hint("randomize_layout", gnu),
    hint("regparm", gnu),
    hint("release_capability", clang),
    hint("release_generic_capability", clang),
    hint("release_shared_capability", clang),
    {"reproducible", Kind::hint, standard, none, anything, 202207},
    hint("require_explicit_initialization", clang),
    hint("requires_capability", clang),
    hint("requires_shared_capability", clang),
    {"retain", Kind::hint, gnu, none, symbol},
    hint("returns_nonnull", gnu),
    hint("returns_twice", gnu),
    hint("scoped_lockable", clang),
    {"section", Kind::section, gnu | strict, string, symbol},
    hint("sentinel", gnu),
    hint("shared_capability", clang),
    hint("shared_lock_function", 0),
    hint("shared_locks_required", 0),
    hint("shared_trylock_function", 0),
    hint("sized_by", clang),
    hint("sized_by_or_null", clang),
    hint("speculative_load_hardening", clang),
    hint("suppress", clang),
    hint("target", gnu),
    hint("tls_model", gnu),
    {"transparent_union", Kind::transparent_union, gnu, none, record | typedef_},
    hint("try_acquire_capability", clang),
    hint("try_acquire_shared_capability", clang),
    hint("type_tag_for_datatype", clang),
    {"unavailable", Kind::unavailable, clang, optional_strings, declaration},
    hint("uninitialized", clang),
    hint("unlikely", clang),
    hint("unlock_function", 0),
    hint("unsafe_buffer_usage", clang),
    {"unsequenced", Kind::hint, standard, none, anything, 202207},
    {"unused", Kind::unused, gnu, none, declaration},
    {"used", Kind::used, gnu, none, symbol},
    {"vector_size", Kind::vector_size, gnu, integer},
    {"visibility", Kind::visibility, gnu, string, declaration},
    hint("warn_unused", gnu),
    {"warn_unused_result", Kind::warn_unused_result, gnu | clang, optional_strings, declaration},
    {"warning", Kind::warning, gnu | strict, string, function},
    {"weak", Kind::weak, gnu, none, symbol},
    {"weak_import", Kind::weak, clang, none, symbol},
    unsupported("weakref", gnu),
    hint("xray_never_instrument", clang),
    hint("zero_call_used_regs", gnu),
};

constexpr auto by_name = [](const AttributeInfo& a, const AttributeInfo& b) {
  return a.name < b.name;
};
static_assert(std::is_sorted(std::begin(table), std::end(table), by_name));

const AttributeInfo* find_by_name(std::string_view name) {
  const AttributeInfo key = hint(without_underscores(name), 0);
  const AttributeInfo* found = std::lower_bound(std::begin(table), std::end(table), key, by_name);
  return found != std::end(table) && found->name == key.name ? found : nullptr;
}

}  // namespace

constexpr AttributeInfo alignas_attribute{"_Alignas", Kind::alignas_, strict, integer,
                                          static_variable | automatic_variable | member};

std::string_view without_underscores(std::string_view name) {
  const bool is_wrapped = name.size() > 4 && name.starts_with("__") && name.ends_with("__");
  return is_wrapped ? name.substr(2, name.size() - 4) : name;
}

const AttributeInfo* find_gnu_attribute(std::string_view name) {
  const AttributeInfo* info = find_by_name(name == "__const" ? "const" : name);
  return info && !(info->flags & standard) ? info : nullptr;
}

const AttributeInfo* find_bracketed_attribute(std::string_view scope, std::string_view name) {
  const AttributeInfo* info = find_by_name(name);
  if (!info) return nullptr;
  scope = without_underscores(scope);
  const bool is_known = scope.empty() ? info->standard_date != 0
                        : scope == "gnu"
                            ? (info->flags & gnu) != 0
                            : (scope == "clang" || scope == "_Clang") && (info->flags & clang);
  return is_known ? info : nullptr;
}

}  // namespace osmia::syntax
