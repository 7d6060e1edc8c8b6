// Scans long runs of plain declarations, such as vmlinux.h, in stages that hardly branch: bitmaps
// give the start of every token, then all words are hashed, and then they are looked up.
#include <algorithm>
#include <array>
#include <bit>

#include "lex/byte_class.h"
#include "lex/lexer.h"
#include "support/padded_text.h"

namespace osmia::lex {
namespace {

constexpr std::size_t chunk_size = 64;
constexpr std::size_t max_chunks = 64;
constexpr std::size_t max_tokens = 512;

// One bit for each byte of a chunk.
struct ChunkBits {
  uint64_t names = 0, blanks = 0, newlines = 0;

  explicit ChunkBits(const char* chunk) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < chunk_size; at += sizeof(ByteBlock)) {
      const ByteBlock block = load_block(chunk + at);
      names |= uint64_t{name_byte_bits(block)} << at;
      blanks |= uint64_t{lane_bits((block == ' ') | (block == '\t'))} << at;
      newlines |= uint64_t{lane_bits(block == '\n')} << at;
    }
  }
};

// The byte classes again, in the forms that take the fewest instructions.
struct ByteTables {
  static constexpr uint8_t any_byte = 0x80;
  std::array<uint8_t, 256> kind, is_word, stops_before, traits, space_flags;
};

constexpr ByteTables tables = [] {
  ByteTables made{};
  for (std::size_t byte = 0; byte < 256; ++byte) {
    const ByteClass& each = byte_classes[byte];
    // Whatever can extend a word stops the scan, so words need no test of their own.
    const bool stops = each.starts == TokenKind::end_of_file ||
                       (each.traits & (ByteClass::extends_name | ByteClass::extends_number)) != 0;
    made.kind[byte] = static_cast<uint8_t>(each.starts);
    made.is_word[byte] = each.starts <= TokenKind::number ? 1 : 0;
    made.stops_before[byte] = stops ? ByteTables::any_byte : each.is_extended_by;
    made.traits[byte] = each.traits | ByteTables::any_byte;
    made.space_flags[byte] = each.space_flags;
  }
  return made;
}();

class BulkScanner {
 public:
  // `text` is just after a token.
  BulkScanner(const char* text, Location start, Token* tokens)
      : text_(text), start_(start), tokens_(tokens) {}

  // Gives each token its kind, flags and location, up to one that is not plain at a glance.
  void find_tokens(std::size_t capacity, std::size_t chunk_count) {
    uint64_t name_carry = 0;
    uint64_t line_carry = 0;
    std::size_t chunk = 0;
    bool is_plain = true;
    for (; is_plain && chunk < chunk_count && token_count_ + chunk_size <= capacity; ++chunk) {
      const ChunkBits bits(text_ + chunk * chunk_size);
      const uint64_t spaces = bits.blanks | bits.newlines;
      const uint64_t starts = ~spaces & ~(bits.names & (bits.names << 1 | name_carry));
      // Adding a newline's bit to the spaces sends a carry to the first byte after them.
      const __uint128_t line_starts = __uint128_t{spaces} + bits.newlines + line_carry;
      name_carry = bits.names >> 63;
      line_carry = line_starts >> 64;
      name_bits_[chunk] = bits.names;
      is_plain = add_tokens(chunk * chunk_size, starts, line_starts);
    }
    name_bits_[chunk] = 0;
    // The last token may go on beyond where the scan stopped, and is read again.
    if (token_count_ != 0) --token_count_;
    if (word_count_ != 0 && places_[word_count_ - 1].token == token_count_) --word_count_;
  }

  // Each stage is a function of its own, so that its loop has all of the registers.
  [[gnu::noinline]] void hash_words(const NameTable& names) {
    const char* const text = text_;
    for (std::size_t index = 0, count = word_count_; index < count; ++index) {
      const std::size_t offset = places_[index].offset;
      const PaddedText word(text + offset, length_of_word(offset));
      word.prefetch(names);
      words_[index] = word;
    }
  }

  [[gnu::noinline]] void intern_words(NameTable& names) {
    Token* const tokens = tokens_;
    for (std::size_t index = 0, count = word_count_; index < count; ++index) {
      const Name name = words_[index].intern(names);
      if (name->macro != 0) [[unlikely]] {
        token_count_ = places_[index].token;
        return;
      }
      tokens[places_[index].token].name = name;
    }
  }

  std::size_t token_count() const { return token_count_; }

  // Just after the last token, which there must be.
  const char* end() const {
    const std::size_t offset = offset_of(token_count_ - 1);
    return text_ + offset + std::max<std::size_t>(tokens_[token_count_ - 1].name.text().size(), 1);
  }

 private:
  struct Place {
    uint16_t offset;
    uint16_t token;
  };

  [[gnu::noinline]] bool add_tokens(std::size_t base, uint64_t starts, uint64_t line_starts) {
    static_assert(std::endian::native == std::endian::little && Token::starts_line == 1);
    Token* out = tokens_ + token_count_;
    Place* word = &places_[word_count_];
    const auto* chunk = reinterpret_cast<const uint8_t*>(text_ + base);
    const uint32_t location = start_.raw + base;
    for (uint32_t place = base | token_count_ << 16; starts != 0; starts &= starts - 1) {
      const uint64_t bit = std::countr_zero(starts);
      const std::size_t first = chunk[bit];
      if ((tables.stops_before[first] & tables.traits[chunk[bit + 1]]) != 0) [[unlikely]]
        break;
      const uint8_t flags = tables.space_flags[(chunk - 1)[bit]] | (line_starts >> bit & 1);
      *out++ = {.kind = static_cast<TokenKind>(tables.kind[first]),
                .flags = flags,
                .location = {static_cast<uint32_t>(location + bit)}};
      *word = std::bit_cast<Place>(static_cast<uint32_t>(place + bit));
      word += tables.is_word[first];
      place += 1 << 16;
    }
    token_count_ = out - tokens_;
    word_count_ = word - places_.data();
    return starts == 0;
  }

  std::size_t offset_of(std::size_t token) const {
    return tokens_[token].location.raw - start_.raw;
  }

  uint32_t length_of_word(std::size_t offset) const {
    constexpr uint32_t longest_in_bitmap = 56;
    uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(name_bits_.data()) + offset / 8, sizeof bits);
    const uint32_t length =
        __builtin_ctzll(~(bits >> offset % 8) | uint64_t{1} << longest_in_bitmap);
    if (length != longest_in_bitmap) [[likely]]
      return length;
    return skip_name_bytes(text_ + offset) - (text_ + offset);
  }

  const char* text_;
  Location start_;
  Token* tokens_;
  std::size_t token_count_ = 0;
  std::size_t word_count_ = 0;
  std::array<uint64_t, max_chunks + 1> name_bits_;
  std::array<Place, max_tokens> places_;  // of the words
  std::array<PaddedText, max_tokens> words_;
};

}  // namespace

std::size_t Lexer::read_in_bulk(std::span<Token> buffer) {
  if (next_flags_ != 0) return 0;
  BulkScanner scanner(next_, location(), buffer.data());
  scanner.find_tokens(std::min(buffer.size(), max_tokens),
                      std::min((end_ - next_) / chunk_size, max_chunks));
  scanner.hash_words(*names_);
  scanner.intern_words(*names_);
  if (scanner.token_count() != 0) next_ = scanner.end();
  return scanner.token_count();
}

}  // namespace osmia::lex
