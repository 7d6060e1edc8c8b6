#pragma once

#include "syntax/check/calls.h"

namespace osmia::syntax {

struct BuiltinInfo;

// A call of a builtin, with the right number of arguments and no errors in them.
struct Invocation {
  Context& context;
  Location location;
  const BuiltinInfo& info;
  Arguments arguments;
  bool is_checked = false;  // against the program's own declaration of a library function

  // An argument converted to the type that the signature gives it.
  const Expr* argument(std::size_t index) const;
  const Type* result_type() const;
  BuiltinCall* make_node(Builtin builtin, const Type* type,
                         std::initializer_list<const Expr*> operands) const;
  const Expr* call_builtin(std::string_view name,
                           std::initializer_list<const Expr*> operands) const;
};

using BuiltinChecker = const Expr* (*)(const Invocation& call);

// A signature is a letter for the result, and one for each parameter:
//   v void   b _Bool   i int   l long   L long long   f float   d double   D long double
//   c unsigned char   h unsigned short   u unsigned   z unsigned long   Z unsigned long long
//   p void *   P const void *   s char *   S const char *
//   ? whatever the checker takes   . any further arguments   n (result only) does not return
struct BuiltinInfo {
  std::string_view name;
  std::string_view signature;
  BuiltinChecker check;
  uint8_t variant = 0;      // a Builtin, an AtomicOp or the like, for the checker
  bool is_library = false;  // the C library has it too, without "__builtin_"
};

// Null if the name is neither a builtin's nor that of its library function.
const BuiltinInfo* find_builtin(Name name);
const Type* type_of_letter(Context& context, char letter);

// builtins.cpp
const Expr* check_plain(const Invocation& call);

const Expr* check_overflow(const Invocation& call);
const Expr* check_memory(const Invocation& call);

const Expr* check_library_call(const Invocation& call);
const Expr* check_expect(const Invocation& call);
const Expr* check_hint(const Invocation& call);
const Expr* check_assume(const Invocation& call);
const Expr* check_unsupported(const Invocation& call);

const Expr* check_identity(const Invocation& call);
const Expr* check_address_of(const Invocation& call);
const Expr* check_nontemporal(const Invocation& call);
const Expr* check_verbose_trap(const Invocation& call);

// integers.cpp
enum class Rounding : uint8_t { up, down, test };
const Expr* check_generic_bits(const Invocation& call);
const Expr* check_any_width(const Invocation& call);
const Expr* check_alignment(const Invocation& call);
// For these three, the variant is a BinaryOp.
const Expr* check_carry(const Invocation& call);
const Expr* check_extreme(const Invocation& call);
const Expr* check_saturating(const Invocation& call);

// strings.cpp. Those for a call of the program's own declaration give null to leave it a call.
enum class Search : uint8_t { first, last, byte, text };
enum class Copy : uint8_t { gives_start, gives_end };
const Expr* check_bzero(const Invocation& call);
const Expr* check_bcopy(const Invocation& call);
const Expr* check_mempcpy(const Invocation& call);
const Expr* check_fortified(const Invocation& call);
const Expr* check_string_copy(const Invocation& call);
const Expr* check_string_search(const Invocation& call);

// queries.cpp
enum class FloatQuery : uint8_t {
  infinity,
  nan,
  absolute,
  is_nan,
  is_infinite,
  is_finite,
  sign_bit
};
enum class PlaceQuery : uint8_t { line, column, file, file_name, function };
const Expr* check_constant_p(const Invocation& call);
const Expr* check_object_size(const Invocation& call);
const Expr* check_classify_type(const Invocation& call);
const Expr* check_float_query(const Invocation& call);
const Expr* check_place_query(const Invocation& call);

// core.cpp
const Expr* check_preserve_access_index(const Invocation& call);
const Expr* check_preserve_field_info(const Invocation& call);
const Expr* check_preserve_type_info(const Invocation& call);
const Expr* check_preserve_enum_value(const Invocation& call);
const Expr* check_btf_type_id(const Invocation& call);

// atomics.cpp. The variant is an AtomicOp, with these flags.
constexpr uint8_t atomic_yields_new_value = 0x80;
constexpr uint8_t atomic_through_pointers = 0x40;  // operands and results are passed by address
const Expr* check_sync(const Invocation& call);
const Expr* check_atomic(const Invocation& call);
const Expr* check_atomic_flag(const Invocation& call);
const Expr* check_atomic_init(const Invocation& call);
const Expr* check_fence(const Invocation& call);
const Expr* check_lock_free(const Invocation& call);

}  // namespace osmia::syntax
