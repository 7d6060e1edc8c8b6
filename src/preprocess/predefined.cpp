#include "preprocess/predefined.h"

#include <initializer_list>

namespace osmia::preprocess {
namespace {

constexpr std::string_view standard_macros = R"(#define __STDC__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __STDC_EMBED_NOT_FOUND__ 0
#define __STDC_EMBED_FOUND__ 1
#define __STDC_EMBED_EMPTY__ 2
)";

constexpr std::string_view fixed_macros = "#define __OSMIA_VERSION__ \"" OSMIA_VERSION
                                          "\""
                                          R"(
#define __osmia__ 1
#define __clang__ 1
#define __llvm__ 1
#define __clang_major__ 22
#define __clang_minor__ 1
#define __clang_patchlevel__ 0
#define __clang_literal_encoding__ "UTF-8"
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __GXX_ABI_VERSION 1002
#define __bpf__ 1
#define __BPF__ 1
#define __BPF_FEATURE_ADDR_SPACE_CAST 1
#define __BPF_FEATURE_ATOMIC_MEM_ORDERING 1
#define __BPF_FEATURE_MAY_GOTO 1
#define __ELF__ 1
#define __LP64__ 1
#define _LP64 1
#define __USER_LABEL_PREFIX__
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1
#define __GCC_CONSTRUCTIVE_SIZE 32
#define __GCC_DESTRUCTIVE_SIZE 32
#define __BIGGEST_ALIGNMENT__ 8
#define __BITINT_MAXWIDTH__ 128
#define __CHAR_BIT__ 8
#define __BOOL_WIDTH__ 1
#define __SHRT_WIDTH__ 16
#define __INT_WIDTH__ 32
#define __LONG_WIDTH__ 64
#define __LLONG_WIDTH__ 64
#define __POINTER_WIDTH__ 64
#define __SIG_ATOMIC_WIDTH__ 32
#define __WINT_WIDTH__ 32
#define __SCHAR_MAX__ 127
#define __SHRT_MAX__ 32767
#define __INT_MAX__ 2147483647
#define __LONG_MAX__ 9223372036854775807L
#define __LONG_LONG_MAX__ 9223372036854775807LL
#define __SIG_ATOMIC_MAX__ 2147483647
#define __WINT_MAX__ 2147483647
#define __WINT_TYPE__ int
#define __CHAR16_TYPE__ unsigned short
#define __CHAR32_TYPE__ unsigned int
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_INT128__ 16
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_WINT_T__ 4
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_LONG_DOUBLE__ 8
#define __FINITE_MATH_ONLY__ 0
#define __FLT_RADIX__ 2
#define __DECIMAL_DIG__ __LDBL_DECIMAL_DIG__
)";

struct IntegerType {
  std::string_view spelling, width, max, suffix, length_modifier;
};

constexpr IntegerType signed_types[] = {{"signed char", "8", "127", "", "hh"},
                                        {"short", "16", "32767", "", "h"},
                                        {"int", "32", "2147483647", "", ""},
                                        {"long int", "64", "9223372036854775807", "L", "l"}};
constexpr IntegerType unsigned_types[] = {
    {"unsigned char", "8", "255", "", "hh"},
    {"unsigned short", "16", "65535", "", "h"},
    {"unsigned int", "32", "4294967295", "U", ""},
    {"long unsigned int", "64", "18446744073709551615", "UL", "l"}};

struct FloatProperty {
  std::string_view name, of_float, of_double;
  bool takes_suffix = false;
};

constexpr FloatProperty float_properties[] = {
    {"MANT_DIG", "24", "53"},
    {"DIG", "6", "15"},
    {"DECIMAL_DIG", "9", "17"},
    {"MIN_EXP", "(-125)", "(-1021)"},
    {"MAX_EXP", "128", "1024"},
    {"MIN_10_EXP", "(-37)", "(-307)"},
    {"MAX_10_EXP", "38", "308"},
    {"HAS_DENORM", "1", "1"},
    {"HAS_INFINITY", "1", "1"},
    {"HAS_QUIET_NAN", "1", "1"},
    {"MIN", "1.17549435e-38", "2.2250738585072014e-308", true},
    {"MAX", "3.40282347e+38", "1.7976931348623157e+308", true},
    {"NORM_MAX", "3.40282347e+38", "1.7976931348623157e+308", true},
    {"DENORM_MIN", "1.40129846e-45", "4.9406564584124654e-324", true},
    {"EPSILON", "1.19209290e-7", "2.2204460492503131e-16", true}};

class Writer {
 public:
  explicit Writer(const Options& options)
      : options_(options), language_(options.language), target_(options.target) {}

  std::string write() {
    text_.reserve(16384);
    text_ = standard_macros;
    write_standard();
    if (options_.predefines_macros) {
      text_ += fixed_macros;
      write_options();
      write_target();
      write_integer_types();
      write_float_types();
    }
    return std::move(text_);
  }

 private:
  // `parts` make up the name, a space and the value.
  void define(std::initializer_list<std::string_view> parts) {
    text_ += "#define ";
    for (const std::string_view part : parts) text_ += part;
    text_ += '\n';
  }

  void define_if(bool condition, std::string_view name) {
    if (condition) define({name, " 1"});
  }

  void write_standard() {
    constexpr std::string_view versions[] = {"", "199901L", "201112L", "201710L", "202311L"};
    const std::string_view version = versions[static_cast<std::size_t>(language_.standard)];
    if (!version.empty()) define({"__STDC_VERSION__ ", version});
    define({"__STDC_HOSTED__ ", language_.freestanding ? "0" : "1"});
    define_if(language_.assembly, "__ASSEMBLER__");
  }

  void write_options() {
    define({"__VERSION__ \"osmia " OSMIA_VERSION ", compatible with Clang ", clang_version, "\""});
    define({"__clang_version__ \"", clang_version, " (osmia " OSMIA_VERSION ")\""});
    define_if(!language_.gnu, "__STRICT_ANSI__");
    define_if(true, language_.gnu89_inline ? "__GNUC_GNU_INLINE__" : "__GNUC_STDC_INLINE__");
    define_if(language_.unsigned_char, "__CHAR_UNSIGNED__");
    define_if(options_.optimizes, "__OPTIMIZE__");
    define_if(options_.optimizes_for_size, "__OPTIMIZE_SIZE__");
    define_if(!options_.optimizes || !options_.inlines, "__NO_INLINE__");
    if (language_.standard >= lex::Standard::c23) define({"__CHAR8_TYPE__ unsigned char"});

    const bool is_short = language_.short_wchar;
    const IntegerType& wide = is_short ? unsigned_types[1] : signed_types[2];
    define({"__WCHAR_TYPE__ ", wide.spelling});
    define({"__WCHAR_MAX__ ", wide.max});
    define({"__WCHAR_WIDTH__ ", wide.width});
    define({"__SIZEOF_WCHAR_T__ ", is_short ? "2" : "4"});
    define({"__clang_wide_literal_encoding__ \"UTF-", wide.width, "\""});
    define_if(is_short, "__WCHAR_UNSIGNED__");
  }

  void write_target() {
    const std::string_view order = target_.big_endian ? "BIG" : "LITTLE";
    define({"__", order, "_ENDIAN__ 1"});
    define({"__BYTE_ORDER__ __ORDER_", order, "_ENDIAN__"});
    define({"__BPF_CPU_VERSION__ ", std::to_string(static_cast<int>(target_.cpu))});
    const std::pair<std::string_view, bool> features[] = {
        {"JMP_EXT", target_.has_less_than_jumps()},
        {"ALU32", target_.has_alu32()},
        {"JMP32", target_.has_jump32()},
        {"LDSX", target_.has_sign_extension()},
        {"MOVSX", target_.has_sign_extension()},
        {"BSWAP", target_.has_byte_swap()},
        {"SDIV_SMOD", target_.has_signed_division()},
        {"GOTOL", target_.has_long_jumps()},
        {"GOTOX", target_.cpu >= target::Cpu::v4},
        {"ST", target_.has_immediate_stores()},
        {"LOAD_ACQ_STORE_REL", target_.has_acquire_release()},
        {"STACK_ARGUMENT", target_.has_extended_calls}};
    for (const auto& [name, is_present] : features) {
      if (is_present) define({"__BPF_FEATURE_", name, " 1"});
    }
    for (const std::string_view type : {"BOOL", "CHAR", "CHAR16_T", "CHAR32_T", "WCHAR_T", "SHORT",
                                        "INT", "LONG", "LLONG", "POINTER"}) {
      define({"__CLANG_ATOMIC_", type, "_LOCK_FREE 2"});
      define({"__GCC_ATOMIC_", type, "_LOCK_FREE 2"});
    }
  }

  enum Extras : uint8_t { none = 0, width = 1, constants = 2 };

  // For the type __`family``size`_TYPE__.
  void write_integer(std::string_view family, std::string_view size, const IntegerType& type,
                     unsigned extras) {
    define({"__", family, size, "_TYPE__ ", type.spelling});
    define({"__", family, size, "_MAX__ ", type.max, type.suffix});
    const bool is_unsigned = type.spelling.find("unsigned") != std::string_view::npos;
    for (const char& letter : std::string_view(is_unsigned ? "ouxX" : "di")) {
      const std::string_view conversion(&letter, 1);
      define({"__", family, size, "_FMT", conversion, "__ \"", type.length_modifier, conversion,
              "\""});
    }
    if ((extras & width) != 0) define({"__", family, size, "_WIDTH__ ", type.width});
    if ((extras & constants) != 0) {
      define({"__", family, size, "_C_SUFFIX__ ", type.suffix});
      define({"__", family, size, "_C(c) c", type.suffix.empty() ? "" : "##", type.suffix});
    }
  }

  void write_integer_types() {
    for (const IntegerType& type : signed_types) {
      write_integer("INT", type.width, type, constants);
      write_integer("INT_LEAST", type.width, type, width);
      write_integer("INT_FAST", type.width, type, width);
    }
    for (const IntegerType& type : unsigned_types) {
      write_integer("UINT", type.width, type, constants);
      write_integer("UINT_LEAST", type.width, type, none);
      write_integer("UINT_FAST", type.width, type, none);
    }
    write_integer("INTMAX", "", signed_types[3], width | constants);
    write_integer("UINTMAX", "", unsigned_types[3], width | constants);
    write_integer("INTPTR", "", signed_types[3], width);
    write_integer("UINTPTR", "", unsigned_types[3], width);
    write_integer("PTRDIFF", "", signed_types[3], width);
    write_integer("SIZE", "", unsigned_types[3], width);
  }

  void write_float_types() {
    for (const auto& [name, of_float, of_double, takes_suffix] : float_properties) {
      define({"__FLT_", name, "__ ", of_float, takes_suffix ? "F" : ""});
      define({"__DBL_", name, "__ ", of_double});
      define({"__LDBL_", name, "__ ", of_double, takes_suffix ? "L" : ""});
    }
  }

  const Options& options_;
  const lex::Language& language_;
  const target::Target& target_;
  std::string text_;
};

}  // namespace

std::string predefined_macros(const Options& options) { return Writer(options).write(); }

}  // namespace osmia::preprocess
