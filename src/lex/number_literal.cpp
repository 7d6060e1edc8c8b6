#include <algorithm>
#include <charconv>
#include <limits>

#include "lex/literal.h"
#include "lex/scan.h"
#include "support/text.h"

namespace osmia::lex {
namespace {

constexpr Error<> too_large{"integer literal is too large to be represented in any integer type"};
constexpr Error<char, std::string_view> invalid_digit{"invalid digit '{}' in {} constant"};
constexpr Error<std::string_view, std::string_view> invalid_suffix{
    "invalid suffix '{}' on {} constant"};
constexpr Error<> empty_exponent{"exponent has no digits"};
constexpr Error<> missing_exponent{"hexadecimal floating constant requires an exponent"};
constexpr Error<> imaginary{"imaginary constants are not supported"};
constexpr Warning<std::string_view> out_of_range{"literal-range",
                                                 "magnitude of floating-point constant too {}"};

using Suffix = NumberLiteral::Suffix;

bool consume_either_case(std::string_view& text, std::string_view lower, std::string_view upper) {
  return consume_prefix(text, lower) || consume_prefix(text, upper);
}

std::size_t count_digits(std::string_view text, unsigned base) {
  std::size_t count = 0;
  while (count < text.size() && digit_value(text[count]) < base) ++count;
  return count;
}

// Removes a prefix such as 0x. A plain octal number keeps its zero.
unsigned consume_base(std::string_view& text) {
  if (text[0] != '0' || text.size() == 1) return text[0] == '0' ? 8 : 10;
  const char letter = static_cast<char>(text[1] | 0x20);
  const unsigned base = letter == 'x' ? 16 : letter == 'b' ? 2 : letter == 'o' ? 8 : 0;
  if (base == 0 || text.size() == 2) return 8;
  if (digit_value(text[2]) >= base && !(base == 16 && text[2] == '.')) return 8;
  text.remove_prefix(2);
  return base;
}

class NumberReader {
 public:
  NumberReader(Location location, Diagnostics& diagnostics)
      : location_(location), diagnostics_(diagnostics) {}

  std::optional<NumberLiteral> read(std::string_view text) {
    const unsigned base = consume_base(text);
    const std::size_t length = count_digits(text, std::max(base, 10U));
    const char after = length < text.size() ? text[length] : 0;
    const bool is_floating = after == '.' || (after | 0x20) == (base == 16 ? 'p' : 'e');
    const bool is_valid = is_floating && base != 2
                              ? read_floating(text, base == 16)
                              : read_integer(text.substr(0, length), text.substr(length), base);
    return is_valid ? std::optional(literal_) : std::nullopt;
  }

 private:
  bool read_integer(std::string_view digits, std::string_view suffix, unsigned base) {
    literal_.is_decimal = base == 10;
    for (const char digit : digits) {
      if (digit_value(digit) >= base) {
        diagnostics_.report(location_, invalid_digit, digit, base == 8 ? "octal" : "binary");
        return false;
      }
      if (__builtin_mul_overflow(literal_.integer, base, &literal_.integer) ||
          __builtin_add_overflow(literal_.integer, digit_value(digit), &literal_.integer)) {
        diagnostics_.report(location_, too_large);
        return false;
      }
    }
    if (suffix.empty()) return true;

    std::string_view rest = suffix;
    literal_.is_unsigned = consume_either_case(rest, "u", "U");
    literal_.suffix = consume_either_case(rest, "ll", "LL")   ? Suffix::ll
                      : consume_either_case(rest, "l", "L")   ? Suffix::l
                      : consume_either_case(rest, "wb", "WB") ? Suffix::wb
                                                              : Suffix::none;
    literal_.is_unsigned = literal_.is_unsigned || consume_either_case(rest, "u", "U");
    return rest.empty() || refuse_suffix(suffix, "integer");
  }

  bool read_floating(std::string_view text, bool is_hexadecimal) {
    literal_.is_floating = true;
    const unsigned base = is_hexadecimal ? 16 : 10;
    std::string_view rest = text.substr(count_digits(text, base));
    if (consume_prefix(rest, ".")) rest.remove_prefix(count_digits(rest, base));
    bool is_scaled_down = false;
    if (is_hexadecimal ? consume_either_case(rest, "p", "P")
                       : consume_either_case(rest, "e", "E")) {
      is_scaled_down = rest.starts_with('-');
      consume_either_case(rest, "+", "-");
      if (count_digits(rest, 10) == 0) {
        diagnostics_.report(location_, empty_exponent);
        return false;
      }
      rest.remove_prefix(count_digits(rest, 10));
    } else if (is_hexadecimal) {
      diagnostics_.report(location_, missing_exponent);
      return false;
    }
    text.remove_suffix(rest.size());

    if (rest == "f" || rest == "F") {
      literal_.suffix = Suffix::f;
      literal_.floating = convert<float>(text, is_hexadecimal, is_scaled_down);
      return true;
    }
    if (rest == "l" || rest == "L") literal_.suffix = Suffix::l;
    literal_.floating = convert<double>(text, is_hexadecimal, is_scaled_down);
    return rest.empty() || literal_.suffix == Suffix::l || refuse_suffix(rest, "floating");
  }

  template <class Float>
  Float convert(std::string_view text, bool is_hexadecimal, bool is_scaled_down) {
    Float value = 0;
    const auto style = is_hexadecimal ? std::chars_format::hex : std::chars_format::general;
    if (std::from_chars(text.begin(), text.end(), value, style).ec == std::errc()) return value;
    diagnostics_.report(location_, out_of_range, is_scaled_down ? "small" : "large");
    return is_scaled_down ? 0 : std::numeric_limits<Float>::infinity();
  }

  bool refuse_suffix(std::string_view suffix, std::string_view kind) {
    if (suffix.find_first_of("ijIJ") != std::string_view::npos &&
        suffix.find_first_not_of("ijIJfFlLuU") == std::string_view::npos) {
      diagnostics_.report(location_, imaginary);
    } else {
      diagnostics_.report(location_, invalid_suffix, suffix, kind);
    }
    return false;
  }

  Location location_;
  Diagnostics& diagnostics_;
  NumberLiteral literal_;
};

}  // namespace

std::optional<NumberLiteral> read_number(const Token& token, Diagnostics& diagnostics) {
  const std::string_view text = token.name.text();

  // Most numbers are short and decimal.
  constexpr std::size_t always_fits = 19;
  NumberLiteral plain{.is_decimal = text[0] != '0'};
  const char* next = text.data();
  for (; is_digit(*next); ++next) plain.integer = plain.integer * 10 + (*next - '0');
  if (*next == 0 && text.size() <= (plain.is_decimal ? always_fits : 1)) return plain;

  NumberReader reader(token.location, diagnostics);
  if (text.find('\'') == std::string_view::npos) return reader.read(text);
  std::string digits(text);
  std::erase(digits, '\'');
  return reader.read(digits);
}

}  // namespace osmia::lex
