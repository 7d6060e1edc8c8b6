#include "lex/literal.h"
#include "lex/scan.h"
#include "support/bits.h"
#include "support/text.h"

namespace osmia::lex {
namespace {

constexpr Error<> empty_character{"empty character constant"};
constexpr Error<> several_wide_characters{
    "wide and Unicode character literals may not contain multiple characters"};
constexpr Error<> character_too_large{"character too large for enclosing character literal type"};
constexpr Error<> mixed_encodings{"unsupported non-standard concatenation of string literals"};
constexpr Error<> invalid_encoding{"illegal character encoding in a wide or Unicode literal"};
constexpr Error<std::string_view> escape_out_of_range{"{} escape sequence out of range"};
constexpr Error<> empty_escape{"\\x used with no following hex digits"};
constexpr Error<> incomplete_universal_name{"incomplete universal character name"};
constexpr Error<> invalid_universal_name{"invalid universal character"};
constexpr Error<> named_character{"the escape sequence '\\N{{...}}' is not supported"};
constexpr Error<> malformed_braces{"expected digits and '}}' in delimited escape sequence"};
constexpr Warning<char> unknown_escape{"unknown-escape-sequence", "unknown escape sequence '\\{}'"};
constexpr Warning<> multiple_characters{"multichar", "multi-character character constant"};

Encoding encoding_of(const Token& token) {
  const std::string_view text = token.name.text();
  switch (text[0]) {
    case 'L': return Encoding::wide;
    case 'U': return Encoding::utf32;
    case 'u': return text[1] == '8' ? Encoding::utf8 : Encoding::utf16;
    default: return Encoding::plain;
  }
}

// Appends the elements that a literal's characters and escapes stand for.
class Decoder {
 public:
  Decoder(unsigned element_size, std::string& bytes, Diagnostics& diagnostics)
      : element_size_(element_size), bytes_(bytes), diagnostics_(diagnostics) {}

  bool decode(const Token& token) {
    location_ = token.location;
    rest_ = token.name.text();
    rest_.remove_prefix(rest_.find(rest_.back()) + 1);
    rest_.remove_suffix(1);
    while (!rest_.empty()) {
      if (!(consume_prefix(rest_, "\\") ? decode_escape() : decode_plain())) return false;
    }
    return true;
  }

  bool has_split_a_character() const { return has_split_a_character_; }

 private:
  template <class... Args>
  bool fail(Error<Args...> error, const std::type_identity_t<Args>&... args) {
    diagnostics_.report(location_, error, args...);
    return false;
  }

  void add_element(uint32_t value) {
    for (unsigned byte = 0; byte < element_size_; ++byte) {
      bytes_ += static_cast<char>(value >> 8 * byte);
    }
  }

  void add_character(char32_t character) {
    const std::size_t before = bytes_.size();
    if (element_size_ == 1) {
      append_utf8(bytes_, character);
    } else if (element_size_ == 2 && character > 0xffff) {
      add_element(0xd800 + ((character - 0x10000) >> 10));
      add_element(0xdc00 + (character & 0x3ff));
    } else {
      add_element(character);
    }
    has_split_a_character_ |= bytes_.size() - before > element_size_;
  }

  // A narrow literal keeps bytes that are not UTF-8 as they were saved.
  bool decode_plain() {
    const char byte = rest_.front();
    if (element_size_ == 1 && is_ascii(byte)) {
      bytes_ += byte;
      rest_.remove_prefix(1);
    } else if (const std::optional<char32_t> character = consume_utf8(rest_)) {
      add_character(*character);
    } else if (element_size_ == 1) {
      bytes_ += byte;
    } else {
      return fail(invalid_encoding);
    }
    return true;
  }

  // Saturates, so that a long run of digits stays out of range.
  uint64_t consume_digits(unsigned base, std::size_t most, std::size_t& count) {
    uint64_t value = 0;
    for (count = 0; count < most && !rest_.empty() && digit_value(rest_.front()) < base; ++count) {
      value = std::min(value * base + digit_value(rest_.front()), uint64_t{1} << 32);
      rest_.remove_prefix(1);
    }
    return value;
  }

  bool decode_numeric_escape(unsigned base, std::size_t most) {
    std::size_t count = 0;
    const uint64_t value = consume_digits(base, most, count);
    return count == 0 ? fail(empty_escape) : add_number(value, base);
  }

  bool add_number(uint64_t value, unsigned base) {
    if (value > low_bits(8 * element_size_)) {
      return fail(escape_out_of_range, base == 8 ? "octal" : "hex");
    }
    add_element(value);
    return true;
  }

  bool decode_universal_name(std::size_t digits) {
    std::size_t count = 0;
    const uint64_t value = consume_digits(16, digits, count);
    return count != digits ? fail(incomplete_universal_name) : add_code_point(value);
  }

  bool add_code_point(uint64_t value) {
    if (value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
      return fail(invalid_universal_name);
    add_character(value);
    return true;
  }

  // \x{...}, \o{...} and \u{...}, from the letter on.
  bool decode_delimited(char letter) {
    if (letter == 'N') return fail(named_character);
    rest_.remove_prefix(2);
    const unsigned base = letter == 'o' ? 8 : 16;
    std::size_t count = 0;
    const uint64_t value = consume_digits(base, rest_.size(), count);
    if (count == 0 || !consume_prefix(rest_, "}")) return fail(malformed_braces);
    return letter == 'u' ? add_code_point(value) : add_number(value, base);
  }

  bool decode_escape() {
    constexpr std::string_view letters = "'\"?\\abfnrtveE";
    constexpr std::string_view values = "'\"?\\\a\b\f\n\r\t\v\033\033";
    const char letter = rest_.front();
    if (digit_value(letter) < 8) return decode_numeric_escape(8, 3);
    if (rest_.substr(1).starts_with('{') && std::string_view("xuoN").find(letter) < 4) {
      return decode_delimited(letter);
    }
    if (consume_prefix(rest_, "x")) return decode_numeric_escape(16, rest_.size());
    if (consume_prefix(rest_, "u")) return decode_universal_name(4);
    if (consume_prefix(rest_, "U")) return decode_universal_name(8);
    if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
      add_element(values[index]);
      rest_.remove_prefix(1);
      return true;
    }
    // GNU C lets these be escaped, for the sake of editors and formats.
    if (std::string_view("({[%").find(letter) == std::string_view::npos) {
      diagnostics_.report(location_, unknown_escape, letter);
    }
    return decode_plain();
  }

  unsigned element_size_;
  std::string& bytes_;
  Diagnostics& diagnostics_;
  Location location_;
  std::string_view rest_;
  bool has_split_a_character_ = false;
};

}  // namespace

unsigned element_size(Encoding encoding, const Language& language) {
  switch (encoding) {
    case Encoding::utf16: return 2;
    case Encoding::utf32: return 4;
    case Encoding::wide: return language.short_wchar ? 2 : 4;
    default: return 1;
  }
}

std::optional<CharacterLiteral> read_character(const Token& token, const Language& language,
                                               Diagnostics& diagnostics) {
  const Encoding encoding = encoding_of(token);
  const unsigned size = element_size(encoding, language);
  std::string bytes;
  Decoder decoder(size, bytes, diagnostics);
  if (!decoder.decode(token)) return std::nullopt;

  const bool has_several = bytes.size() > size;
  if (bytes.empty() || decoder.has_split_a_character() ||
      (has_several && encoding != Encoding::plain)) {
    diagnostics.report(token.location, bytes.empty()                     ? empty_character
                                       : decoder.has_split_a_character() ? character_too_large
                                                                         : several_wide_characters);
    return std::nullopt;
  }

  uint32_t value = 0;
  if (has_several) {
    // Four-character codes are common enough that clang lets them pass.
    if (bytes.size() != 4) diagnostics.report(token.location, multiple_characters);
    for (const char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
    return CharacterLiteral{encoding, sign_extend(value, 32)};
  }
  for (unsigned index = 0; index < size; ++index) {
    value |= uint32_t{static_cast<uint8_t>(bytes[index])} << 8 * index;
  }
  const bool is_signed = (encoding == Encoding::plain && !language.unsigned_char) ||
                         (encoding == Encoding::wide && !language.short_wchar);
  return CharacterLiteral{encoding, is_signed ? sign_extend(value, 8 * size) : value};
}

std::optional<StringLiteral> read_string(std::span<const Token> tokens, const Language& language,
                                         Diagnostics& diagnostics) {
  StringLiteral literal;
  for (const Token& token : tokens) {
    const Encoding encoding = encoding_of(token);
    if (encoding == Encoding::plain) continue;
    if (literal.encoding != Encoding::plain && literal.encoding != encoding) {
      diagnostics.report(token.location, mixed_encodings);
      return std::nullopt;
    }
    literal.encoding = encoding;
  }
  Decoder decoder(element_size(literal.encoding, language), literal.bytes, diagnostics);
  for (const Token& token : tokens) {
    if (!decoder.decode(token)) return std::nullopt;
  }
  return literal;
}

}  // namespace osmia::lex
